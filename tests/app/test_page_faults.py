"""The page keeps her input and her place, does what it says, and acts once: at a desk and on a phone."""

import pytest
from playwright.sync_api import expect

from fashion_demo.paths import STARTER_WARDROBE
from tests.browsing import visiting
from tests.running import photo

BOOTS = "catalog:tan-ankle-boots"


@pytest.fixture
def me(browser, server):
    with visiting(browser, server) as browsing:
        yield browsing


def refs(me, name):
    return set(me(f"[data-{name}]").evaluate_all(f"all => all.map(one => one.dataset.{name})"))


def test_what_she_types_outlives_other_clicks_a_reload_and_a_server_that_is_down(me):
    me.field("Name this look").fill("Half a na")
    me.click("Disagree with this score")
    me.field("Comment").fill("Too dull")
    me.press("[data-laid] .piece")
    me.reload()
    expect(me.field("Name this look")).to_have_value("Half a na")
    expect(me.field("Comment")).to_have_value("Too dull")
    me.click("Save look")
    me.tab("Looks")
    me.field("Name").fill("")
    me.field("Note").fill("Still in the box")
    me.reload()
    expect(me.field("Name")).to_have_value("Half a na")
    expect(me.field("Note")).to_have_value("Still in the box")

    me.page.route("**/fashion/act", lambda route: route.abort())
    me.type("Note", "Typed while it was down")
    expect(me.field("Note")).to_have_attribute("aria-invalid", "true")
    expect(me(".trouble")).to_contain_text("One change is not saved yet")
    me.page.unroute("**/fashion/act")
    expect(me(".trouble")).to_have_count(0)
    me.page.evaluate("sessionStorage.clear()")
    me.reload()
    expect(me.field("Note")).to_have_value("Typed while it was down")


def test_an_upload_says_what_did_not_go_in(me, tmp_path):
    (tmp_path / "broken.jpg").write_text("not a photo")
    me.upload(tmp_path / "broken.jpg")
    me.page.route("**/fashion/upload*", lambda route: route.abort())
    me.upload(photo("grey-hoodie"))
    expect(me(".report .refused")).to_have_count(2)
    me.page.unroute("**/fashion/upload*")
    me.click("Try again")
    expect(me("[data-piece]")).to_have_count(1)

    warnings = []
    me.page.on("dialog", lambda dialog: warnings.append(dialog.type))
    me.page.route("**/fashion/upload*", lambda route: None)  # never answered
    me("[data-upload]").locator("input[multiple]").set_input_files(paths := sorted(STARTER_WARDROBE.glob("*.webp"))[:3])
    expect(me(".report")).to_contain_text("Adding 1 of 3")
    me.reload()
    assert warnings == ["beforeunload"]
    for name in ("broken.jpg", *(path.name for path in paths)):
        expect(me(".report")).to_contain_text(name)


def test_ticks_and_her_place_are_kept(me):
    me.click("Suggest five looks")
    me(".grid").evaluate("grid => grid.scrollTo(0, 300)")
    me.press(".grid .corner", 12)
    me.click("Done")
    place = me(".grid").evaluate("grid => grid.scrollTop")
    assert place > 0
    me.click("Save all")
    for number in (0, 1):
        me.field("In the lookbook").nth(number).uncheck()
    me.press("[data-act=delete_look]", 2)
    me.tab("About")
    me.page.go_back()
    me.reload()
    assert me.field("In the lookbook").evaluate_all("all => all.map(box => box.checked)") == [False, False, True, True]
    me.page.go_back()
    me.settle()
    expect(me(".grid")).to_have_js_property("scrollTop", place)


def test_the_editor_the_board_and_the_card_keep_and_agree_on_her_pieces(me):
    me.upload(*map(photo, ("grey-hoodie", "leopard-midi-skirt", "red-court-shoes")))
    for number in range(3):
        me.press("[data-piece]", number)
    me.use_tool("Lock")
    me.click("Clear")
    me.click("Undo")
    expect(me(".laid.locked")).to_have_count(1)
    me.click("Save look")
    me.press(".grid .corner")
    me.field("Description").fill("heavy wool for deep winter")
    me.field("Description").hover()
    me.page.mouse.down()
    me.page.mouse.move(5, 5)
    me.page.mouse.up()
    expect(me("dialog")).to_have_count(1)
    me.page.keyboard.press("Escape")
    expect(me("[data-piece]").first).to_have_attribute("title", "heavy wool for deep winter")
    me.settle()
    score = me.score
    me.press(".grid .corner")
    me.click("Delete", exact=True)
    me.tab("Looks")
    expect(me("[data-look] .number")).to_have_text(str(score))
    me.press("[data-look] .card")
    assert (len(me.board), me.score) == (3, score)
    me.tab("Looks")
    me.click("Delete", exact=True)
    me.tab("Outfit")
    assert (len(me.board), me.score) == (3, score)


def test_a_double_click_acts_once(me):
    def twice(name):
        me.page.get_by_role("button", name=name).first.dblclick(delay=120)
        me.settle()

    twice("Save look")
    me.page.locator("[data-laid]").first.get_by_title("Lock").dblclick(delay=120)
    expect(me(".laid.locked")).to_have_count(1)
    me.tab("Fill in the blank")
    me("[data-candidate] .corner").first.dblclick(delay=120)
    me.settle()
    expect(me("[data-candidate]")).to_have_count(3)
    twice("Put on the board")
    assert len(me.board) == 5
    me.click("Suggest five looks")
    twice("Save all")
    expect(me(".toast")).to_have_text("5 looks saved.")
    expect(me("[data-look]")).to_have_count(6)


def test_a_blank_ranks_only_what_could_fill_it_and_keeps_her_question(me):
    me.blank_out(BOOTS)
    me.upload(photo("red-satin-gown"), photo("navy-breton-top"))
    expect(me("[data-candidate]")).to_have_count(4)
    expect(me(".unfit small")).to_have_text(["Not ranked. Among the dresses.", "Not ranked. Already in the outfit."])
    asked = refs(me, "candidate"), refs(me, "given")
    me.click("My wardrobe")
    me.click("Play")
    expect(me("[data-tally]")).to_contain_text("the default model")
    me.press("[data-candidate] .card")
    me.page.keyboard.press("Enter")
    me.settle()
    expect(me("[data-candidate] .card").first).to_be_focused()
    expect(me("[data-candidate] .number")).to_have_count(0)
    me.click("Explore")
    assert (refs(me, "candidate"), refs(me, "given")) == asked
    me.tab("Outfit")
    me.lay("red-satin-gown", "red-court-shoes")
    me.tab("Fill in the blank")
    assert refs(me, "given") == asked[1]
    me.click("Ask about the new outfit")
    assert refs(me, "given") == {"catalog:red-satin-gown"}


@pytest.mark.parametrize(("width", "scheme"), [(390, "light"), (360, "dark")])
def test_on_a_phone_all_that_she_acts_on_is_in_view(browser, server, width, scheme):
    phone = {"viewport": {"width": width, "height": 664}, "has_touch": True, "is_mobile": True, "color_scheme": scheme}
    with visiting(browser, server, **phone) as me:
        reachable = """tools => tools.every(tool => {
            const {x, y, width, height} = tool.getBoundingClientRect();
            return getComputedStyle(tool).opacity > 0 && tool.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        })"""  # noqa: E501
        assert me(".tools button").count() == 10 and me(".tools button").evaluate_all(reachable)
        assert me("[data-score]").bounding_box()["height"] < 50
        me.press("[data-laid] .piece")
        assert me.in_view(".swaps .chosen") and me.in_view("[data-score]")
        me.click("Close the swaps")
        me.click("Suggest five looks")
        me.click("Put look 5 on the board")
        assert me.in_view(".board .flatlay")
        me.click("Save all")
        me.press("[data-look] .card", 4)
        expect(me(".board .flatlay")).to_be_in_viewport(ratio=0.99)  # once the other tab has been drawn
        for name in ("Fill in the blank", "Looks", "About", "Outfit", "Caption"):
            me.tab(name)
            assert me.page.evaluate("document.documentElement.scrollWidth") <= width
        me("[data-sentence=attributes]").evaluate("words => words.scrollIntoView({block: 'end'})")
        assert me.in_view(".captioned .overlaid")
