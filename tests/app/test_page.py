"""The page in a real browser, with the shipped checkpoints."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from fashion_demo.paths import STARTER_WARDROBE
from tests import saved_photos
from tests.browsing import NASTY, Browsing, flat_lay, visiting
from tests.running import Server, photo


@pytest.fixture
def me(browser, server):
    with visiting(browser, server) as browsing:
        yield browsing


def test_forty_photos_become_five_looks_to_send(me, server, tmp_path):
    (tmp_path / "broken.jpg").write_text("not a photo")
    photos = sorted(STARTER_WARDROBE.glob("*.webp"))[:40]
    me.upload(*photos, tmp_path / "broken.jpg", photos[0])
    expect(me(".report")).to_contain_text("40 photos added. 1 already in your wardrobe.")
    expect(me(".report .refused")).to_contain_text("broken.jpg is not a photo")
    me.click("Suggest five looks")
    me.click("Save all")
    expect(me("[data-look]")).to_have_count(5)
    for field in ("Name", "Note", "Styled by"):
        me.type(field, NASTY)

    server.kill_and_restart()
    me.reload()
    expect(me.page.get_by_label("Note", exact=True).first).to_have_value(NASTY)
    name, content = me.download("PNG")
    assert re.fullmatch(r"[\w ]+\.png", name) and Image.open(io.BytesIO(content)).width > 1000
    pages = [
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(me.download("Download lookbook")[1])
    ]
    assert len(pages) >= 1 + 5 + 1 and "${fail()}" in pages[0] and "${fail()}" in pages[1]
    saved = int(me("[data-look] .number").first.inner_text())
    me.press("[data-look] .card")
    assert me.score == saved
    me.tab("Looks")
    me.click("Delete")
    expect(me("[data-look]")).to_have_count(4)


def test_the_board_follows_each_click(me):
    assert len(me.board) == 5
    me.lay("navy-lace-dress", "grey-running-shoes", "straw-basket-bag")
    board, score, gain = me.board, me.score, int(me("[data-gain]").first.inner_text())
    me.click("Swap in")
    assert me.score == score + gain and len(me.board - board) == 1
    me.click("Undo")
    assert (me.board, me.score) == (board, score)
    me.page.get_by_text("Each pair by itself").click()
    me.press(".pair")
    expect(me("[data-part=pair] .layer")).to_have_count(4)
    me.use_tool("Lock")
    me.click("Complete the look")
    me.click("Put look 2 on the board")
    assert "catalog:navy-lace-dress" in me.board
    me.click("Disagree with this score")
    me.click("Agree with this score", exact=True)
    expect(me(".thumbs [aria-pressed=true]")).to_have_attribute("title", "Agree")


def test_reasons_add_up_as_shown_show_their_maps_and_follow_her_corrections(me, stylist):
    paths = [photo(name) for name in ("beige-trench-coat", "leopard-midi-skirt", "red-checked-shirt")]
    me.upload(*paths)
    for number in range(3):
        me.press("[data-piece]", number)
        assert number == 0 or sum(me.numbers("[data-points]")) == me.score
    coat, *rest = map(stylist.item, paths)
    assert me.score == round(stylist.score([coat, *rest]).score)
    maps = set()
    for facet, named in (("pattern", 2), ("season", 3)):  # a fault is a pair's, and praise is for all
        me.press(f"[data-facet={facet}]")
        expect(me(".ledger .layer")).to_have_count(2 * named)
        maps.add(me(".ledger .layer").first.get_attribute("src"))
    assert len(maps) == 2
    me.click(f"Details of {stylist.describe(coat)}")
    expect(me.field("Colour")).to_have_value(coat.traits.colour)
    me.field("Formality").select_option("1")
    me.type("Kind", NASTY[:60])
    me.reload()
    me.click("Done")
    corrected = stylist.item(paths[0], traits={"formality": 1, "kind": NASTY[:60]})
    assert me.score == round(stylist.score([corrected, *rest]).score) == sum(me.numbers("[data-points]"))


def test_a_flat_lay_is_split_and_a_cut_out_can_be_mended(me, tmp_path):
    me.upload(flat_lay(tmp_path / "bed.jpg", "mustard-cardigan", "blue-straight-jeans", "tan-ankle-boots"))
    expect(me("[data-found]")).to_have_count(3)
    me("[data-found] input").last.uncheck()
    me("[data-found] select").first.select_option("scarves")
    me.click("Put on the board")
    assert len(me.board) == me("[data-piece]").count() == 2 and me.score >= 0
    me.click("Scarves")
    me.press(".grid .corner")

    def cut_out():
        content = me.page.request.get(me(".editor .result").evaluate("image => image.src")).body()
        return Image.open(io.BytesIO(content)).convert("RGBA")

    def share(image):
        return np.asarray(image)[..., 3].mean() / 255

    before = cut_out()
    me.click("Turn", exact=True)
    assert cut_out().size == pytest.approx(before.size[::-1], abs=3) and share(before) < 0.9
    me.click("Use the whole photo")
    assert share(cut_out()) > 0.99
    me(".editor .marked").click(position={"x": 4, "y": 4})
    me.settle()
    assert share(cut_out()) < 0.99
    me("[data-replaces]").set_input_files(photo("red-satin-gown"))
    expect(me("dialog")).to_contain_text("red-satin-gown.webp")
    expect(me.field("Type").first).to_have_value("scarves")


def test_a_photo_with_no_clothes_stops_no_upload_and_goes_in_if_she_insists(me, tmp_path):
    Image.new("RGB", (400, 400), "white").save(tmp_path / "wall.png")
    me.upload(tmp_path / "wall.png", photo("grey-hoodie"))
    expect(me(".report .refused")).to_contain_text("no clothes")
    expect(me("[data-piece]")).to_have_count(1)
    me.field("Add it anyway as").select_option("scarves")
    expect(me("[data-piece]")).to_have_count(2)
    expect(me(".report .refused")).to_have_count(0)


def test_the_piece_clicked_is_the_piece_picked_after_filtering_paging_and_deleting(browser, new_home, tmp_path):
    for number, path in enumerate((sorted(STARTER_WARDROBE.glob("*.webp")) * 2)[:122]):
        (tmp_path / f"{number:03}.webp").write_bytes(path.read_bytes())
    with Server(new_home(), "--catalog", tmp_path) as server:
        me = Browsing(browser, server)
        expect(me("[data-poll]")).to_have_count(0)

        def pick(number):
            me.click("Clear")
            ref = me("[data-piece]").nth(number).get_attribute("data-piece")
            me.press("[data-piece]", number)
            assert me.board == {ref}
            return ref

        me.click("Next")
        assert pick(3) == "catalog:075.webp"
        me.click("Shoes")
        pick(2)
        me.upload(*map(photo, ("grey-hoodie", "navy-blazer", "red-court-shoes")))
        me.press(".grid .corner")
        me.click("Delete")
        expect(me("[data-piece]")).to_have_count(2)
        pick(0)


def test_pieces_can_be_described_by_a_table_corrected_and_found(me, tmp_path):
    (tmp_path / "Range.csv").write_text("Spring\nImage;Type;Description\nphotos\\grey-hoodie.webp;Coat;marl layer\n")
    me.upload(tmp_path / "Range.csv", photo("grey-hoodie"), photo("red-court-shoes"))
    me.click("Details of marl layer")
    expect(me.page.get_by_role("dialog").get_by_label("Type")).to_have_value("outerwear")
    me.type("Description", NASTY)
    me.click("Done")
    for query, title in (("high heels", re.compile("red")), ("grey-hoodie.webp", NASTY), ("zzzzqq", None)):
        me("input[type=search]").fill(query)
        me.page.keyboard.press("Enter")
        me.settle()
        if title:
            expect(me("[data-piece]").first).to_have_attribute("title", title)
    expect(me("[data-panel=grid]")).to_have_text("Nothing here is near that.")


def test_photos_as_people_save_them_score_alike_on_the_page(me, tmp_path, stylist, wardrobe):
    paths = [saved_photos.save(name, tmp_path) for name in saved_photos.SAVERS]
    me.upload(*paths)
    expect(me(".report .refused")).to_have_count(0)
    me.click("Starter")
    me.press("[data-piece='catalog:blue-straight-jeans']")
    me.click("My wardrobe")
    clean = stylist.item(saved_photos.CLEAN)
    for number in range(me("[data-piece]").count()):
        me.press("[data-piece]", number)
        assert me.score == pytest.approx(stylist.score([clean, wardrobe["blue-straight-jeans"]]).score, abs=5)
        me.click("Undo")


def test_a_blank_is_ranked_explained_compared_and_played(me):
    me.blank_out("catalog:navy-breton-top")
    expect(me("[data-candidate]")).to_have_count(4)
    scores = list(map(int, me("[data-candidate] .number").all_inner_texts()))
    assert scores == sorted(scores, reverse=True)
    expect(me(".explained figcaption")).to_have_count(5)
    me.upload(photo("white-t-shirt"))
    me.click("Add from the wardrobe")
    me.press(".picker .card")
    expect(me("[data-candidate]")).to_have_count(6)
    me.click("Compare models")
    drawn, even = (
        me(".compared .layer").evaluate_all("all => all.map(one => one.src)"),
        me(".compared [data-even]").count(),
    )
    assert even >= 1 and len(set(drawn)) == 5 - even  # the common space has no attention
    assert (
        sum(me.numbers("[data-points]")) == me.numbers("[data-total]")[0] == me.numbers("[data-candidate] .number")[0]
    )
    me.press("[data-facet=pattern]")
    expect(me(".explained")).to_contain_text("Where it looked for pattern")
    me.click("Disagree with this answer")
    own = me.page.get_by_label("Your pick").select_option(index=2)
    me.settle()
    me.reload()
    expect(me.page.get_by_label("Your pick")).to_have_value(own[0])

    me.click("Play")
    expect(me("[data-candidate] .number, .figures")).to_have_count(0)
    me.press("[data-candidate] .card")
    expect(me("[data-tally]")).to_contain_text("of 1")
    me.tab("About")
    votes = zipfile.ZipFile(io.BytesIO(me.download("Download my data")[1])).read("votes.jsonl")
    assert len(votes.splitlines()) == 2
    me.click("Delete all my data")
    assert zipfile.ZipFile(io.BytesIO(me.download("Download my data")[1])).read("votes.jsonl") == b""


def test_dresses_are_captioned_with_a_heatmap_for_each_word(me, stylist):
    me.upload(photo("grey-knit-dress"))
    me.tab("Caption")
    expect(me(".caption-row textarea")).to_have_count(2)
    me.upload(*map(photo, ("navy-lace-dress", "red-satin-gown", "tan-ankle-boots")))
    expect(me(".report .refused")).to_contain_text("not a dress")
    expect(me(".caption-row")).to_have_count(3)
    expect(me("[data-sentence=style]")).to_have_text(stylist.caption(photo("navy-lace-dress")).style_caption.text)
    before, first = (len([url for url in me.requests if "fashion/act" in url]), me(".layer").get_attribute("src"))
    me("[data-heatmap]").nth(5).focus()
    me.page.keyboard.press("Tab")
    assert first != me(".layer").get_attribute("src") == me("[data-heatmap]").nth(6).get_attribute("data-heatmap")
    assert len([url for url in me.requests if "fashion/act" in url]) == before
    me.click("Compare with the baseline")
    expect(me("[data-sentence=baseline]")).to_contain_text("dress")
    assert me.download("Download all heatmaps")[1].startswith(b"\x89PNG")
    me(".caption-row textarea").first.fill("=1+1")
    me.press(".caption-row .card")
    assert b'"\'=1+1"' in me.download("Download CSV")[1]
    expect(me("[data-corrected=style]")).to_have_text("=1+1")
    me.click("It is a dress")
    expect(me(".caption-row")).to_have_count(4)
    me.click("Put on the board")
    expect(me(".laid.locked")).to_have_count(1)


def test_a_caption_is_written_for_the_look_that_she_clicks(me, stylist):
    me.tab("Caption")
    me.upload(dress := photo("red-satin-gown"))
    look = me(".chances span").nth(2).inner_text()
    me.press(".chances button", 2)
    written = stylist.caption(dress, look=look).style_caption.text
    expect(me("[data-sentence=style]")).to_have_text(written)
    assert look in written and written.encode() in me.download("Download CSV")[1]


def test_clients_are_made_renamed_kept_apart_and_deleted(me):
    me.upload(photo("grey-hoodie"), photo("red-court-shoes"))
    me.press("[data-piece]")
    board = me.board
    me.click("Clients…")
    me.type("Client’s name", "Maya")
    me.field("New client").fill(NASTY)
    me.click("Add client")
    expect(me("[data-piece], [data-laid]")).to_have_count(0)
    me.field("Client").select_option(label="Maya")
    me.settle()
    assert me.board == board
    me.click(re.compile("Details of.*grey"))
    me.click("Move there")
    expect(me("[data-piece]")).to_have_count(1)
    me.click("Clients…")
    me.click("Delete Maya")
    expect(me.field("Client")).to_have_text(NASTY)
    expect(me("[data-piece]")).to_have_attribute("title", re.compile("grey"))


def test_a_brief_is_read_corrected_and_followed_as_far_as_a_packing_list(me, stylist, wardrobe):
    words = "a wedding in Rome in June, nothing black"
    me.type("Brief", words)
    read = stylist.brief(words)
    expect(me.field("Occasion")).to_have_value(str(read.formality or ""))
    me.field("Occasion").select_option("2")
    me.field("Avoid a colour").select_option("blue")
    me.settle()
    me.reload()
    me.click("Suggest five looks")

    def ideas():
        keys = me("[data-idea]").evaluate_all("all => all.map(idea => idea.dataset.key)")
        return [frozenset(ref.removeprefix("catalog:") for ref in key.split()) for key in keys]

    names, brief = list(wardrobe), replace(read, formality=2, avoid=(*read.avoid, "blue"))
    expected = stylist.complete([], wardrobe.values(), brief=brief)
    assert (first := ideas()) == [frozenset(names[index] for index in look.added) for look in expected]
    me.click("More ideas")
    assert set(ideas()).isdisjoint(first)
    me.click("Capsule", exact=True)
    expect(me(".packing li")).to_have_count(len(frozenset().union(*ideas())))
    me.click("Save as a lookbook")
    pages = pypdfium2.PdfDocument(me.download("Download lookbook")[1])
    assert "a wedding in Rome" in pages[0].get_textpage().get_text_range()


def test_what_to_buy_goes_on_the_shopping_list(me):
    me.upload(*map(photo, ("white-t-shirt", "navy-breton-top", "white-leather-trainers")))
    me.click("What to buy")
    offered = me(".offer p").first.inner_text().splitlines()[0]
    me.click("Save look 1")
    me.tab("Looks")
    *_, last = pypdfium2.PdfDocument(me.download("Download lookbook")[1])
    assert offered.split()[0].lower() in last.get_textpage().get_text_range().lower()


def test_a_look_is_updated_in_place_reordered_and_put_in_lookbooks(me):
    me.field("Name this look").fill("Monday")
    me.click("Save look")
    me.use_tool("Remove")
    me.click("Save as new")
    me.tab("Looks")
    me.type("Note", "Bring an umbrella")
    me.click("Open Monday")
    me.use_tool("Remove", 1)
    expect(me("[data-open-look]")).to_have_text("Monday, changed")
    me.click("Update look")
    score = me.score
    me.tab("Looks")
    me.click("Move Monday later")
    assert me.field("Name").evaluate_all("boxes => boxes.map(box => box.value)") == ["Look 2", "Monday"]
    expect(me.field("Note").last).to_have_value("Bring an umbrella")
    expect(me("[data-look] .number").last).to_have_text(str(score))
    me.click("New lookbook")
    me.type("Title", "Rome")
    me.field("In the lookbook").last.check()
    name, content = me.download("Download lookbook")
    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))
    assert name == "Rome.pdf" and "Bring an umbrella" in text and "Look 2" not in text


def test_feedback_outlives_an_ended_sign_in_and_only_an_admin_sees_it(browser, new_home):
    with Server(new_home(), FASHION_DEMO_USERS="ada:one,lead:two", FASHION_DEMO_ADMINS="lead") as server:
        ada = Browsing(browser, server, ("ada", "one"))
        ada.click("Disagree with this score")
        ada.click("Too high")
        ada.click("season", exact=True)
        ada.use_tool("Remove")
        ada.click("Agree with this score", exact=True)
        ada.page.context.clear_cookies(name="fashion-demo-login")
        ada.type("Comment", NASTY)
        expect(ada(".trouble")).to_contain_text("Your sign-in has ended")
        ada.page.get_by_role("button", name="Sign in").click()
        ada.sign_in("ada", "one")
        expect(ada.field("Comment")).to_have_value(NASTY)
        expect(ada.page.get_by_role("tab", name="Pilot")).to_have_count(0)

        lead = ada  # the next person at the same browser
        lead.page.context.clear_cookies(name="fashion-demo-login")
        lead.page.reload()
        lead.sign_in("lead", "two")
        expect(lead("[data-laid]")).to_have_count(5)
        lead.tab("Pilot")
        expect(lead(".remark").first).to_contain_text(NASTY)
        expect(lead(".remark").last).to_contain_text("The score should be lower. It misjudged the season.")
        expect(lead(".remark img")).to_have_count(4 + 5)
        assert lead.errors == []


def test_a_space_without_lasting_storage_does_not_claim_to_save(browser, new_home):
    with Server(new_home(), "--host", "127.0.0.1", SPACE_ID="team/demo") as server:
        me = Browsing(browser, server)
        expect(me(".masthead")).to_contain_text("Nothing is saved here for good")
        me.click("Save look")
        expect(me(".toast")).to_contain_text("kept until this Space restarts")
