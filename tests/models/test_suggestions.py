"""Swaps, looks, capsules, what to buy and search, on the starter wardrobe."""

import json
import shutil
from collections import Counter
from itertools import combinations, product

import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fashion_demo import InputError
from fashion_demo.cli import main
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.styling.briefs import Brief

CLOTHES = ("tops", "bottoms", "all-body")
FEW = [
    *("white-t-shirt", "navy-breton-top", "white-poplin-shirt", "blue-oxford-shirt", "navy-polo-shirt"),
    *("blue-straight-jeans", "stone-chinos", "indigo-skinny-jeans", "white-leather-trainers", "burgundy-loafers"),
]


@pytest.fixture(scope="module")
def racked(stylist, wardrobe):
    def make(names):
        rack = stylist.rack()
        for name in names:
            rack.add(name, wardrobe[name])
        return rack

    return make


@pytest.fixture(scope="module")
def rack(racked, wardrobe):
    return racked(wardrobe)


def clothes_of(wardrobe, names):
    return frozenset(name for name in names if wardrobe[name].type in CLOTHES)


def assert_scored_as_the_outfit(stylist, items, look):
    result = stylist.score(items)
    assert not result.problems and look.score == pytest.approx(result.score, abs=0.01)
    assert not look.good or (result.score >= 69.99 and not result.missing)


def test_swaps_are_those_that_scoring_every_item_would_find(stylist, wardrobe, rack):
    rest = [wardrobe["red-satin-gown"], wardrobe["gold-evening-clutch"]]
    outfit = [*rest, wardrobe["white-leather-trainers"]]
    before = stylist.score(outfit).score
    scores = {name: stylist.score([*rest, item]).score for name, item in wardrobe.items() if item.type == "shoes"}
    better = sorted((name for name in scores if scores[name] > before + 1e-3), key=scores.get, reverse=True)
    swaps = stylist.swaps(outfit, 2, rack, 3)
    assert [swap.piece for swap in swaps] == better[:3] != []
    assert swaps[0].gain == pytest.approx(scores[better[0]] - before, abs=1e-3)


def test_swaps_follow_the_brief_even_at_a_cost(stylist, wardrobe, rack):
    outfit = [wardrobe[name] for name in ("white-t-shirt", "blue-straight-jeans", "white-leather-trainers")]
    swaps = stylist.swaps(outfit, 0, rack, brief=Brief(warmth=5, avoid=[outfit[0].traits.colour]))
    assert swaps and all(wardrobe[swap.piece].traits.warmth >= 3 for swap in swaps)


def test_a_swap_that_mends_a_repeat_gains_from_the_lowered_score(stylist, wardrobe, rack):
    outfit = [wardrobe[name] for name in ("white-t-shirt", "white-t-shirt", "blue-straight-jeans")]
    best = stylist.swaps(outfit, 0, rack)[0]
    assert best.score - best.gain == pytest.approx(stylist.score(outfit).score, abs=0.01)


@pytest.mark.parametrize(
    "locked", [[], ["leopard-midi-skirt"], ["navy-lace-dress"], ["navy-blazer", "red-court-shoes"]]
)
def test_completed_looks_differ_and_can_be_worn(stylist, wardrobe, rack, locked):
    looks = stylist.complete([wardrobe[name] for name in locked], rack)
    assert len({frozenset(look.added) for look in looks}) == 5
    for look in looks:
        items = [wardrobe[name] for name in (*locked, *look.added)]
        types = Counter(item.type for item in items)
        assert (types["all-body"], types["tops"], types["bottoms"]) in ((1, 0, 0), (0, 1, 1)) and types["shoes"] == 1
        assert_scored_as_the_outfit(stylist, items, look)


def test_locked_items_that_clash_are_refused(stylist, wardrobe, rack):
    with pytest.raises(InputError, match="2 pairs of shoes"):
        stylist.complete([wardrobe["red-court-shoes"], wardrobe["burgundy-loafers"]], rack)


def test_looks_follow_a_brief_in_words(stylist, wardrobe, rack):
    def worn(words):
        looks = stylist.complete([], rack, brief=words)
        assert looks and all(look.good for look in looks)
        return [[wardrobe[name] for name in look.added] for look in looks]

    for look in worn("school run, cold and wet, no black"):
        assert "outerwear" in {item.type for item in look}
        assert all(i.traits.warmth >= 3 and i.traits.formality <= 3 and i.traits.colour != "black" for i in look)
    for look in worn("a wedding in Rome in June"):
        assert all(item.traits.formality >= 3 and item.traits.warmth <= 3 for item in look)
    assert all("navy" in {item.traits.colour for item in look} for look in worn("something in navy")[:3])


def test_looks_follow_her_corrections(stylist, wardrobe, racked):
    rack, brief = racked(FEW), Brief(avoid=["purple"])
    first = stylist.complete([], rack, brief=brief)[0].added[0]
    rack.add(first, stylist.item(STARTER_WARDROBE / f"{first}.webp", wardrobe[first].type, traits={"colour": "purple"}))
    assert all(first not in look.added for look in stylist.complete([], rack, brief=brief))


def test_what_the_wardrobe_lacks_is_said_and_its_nearest_looks_are_marked(stylist, wardrobe, racked):
    rack, cold = racked(FEW), Brief(warmth=5, colours=["purple"])
    assert stylist.lacks(rack) == []
    assert {"There are no coats or jackets.", "Nothing that suits the brief is purple."} <= {*stylist.lacks(rack, cold)}
    assert "There are no coats or jackets." not in stylist.lacks(rack, cold, [wardrobe["camel-wool-coat"]])
    assert {look.good for look in stylist.complete([], rack, brief=cold)} == {False}
    assert "There are no shoes for evening wear." in stylist.lacks(racked(["navy-flip-flops"]), Brief(formality=5))


def test_more_ideas_come_until_the_good_ones_run_out(stylist, wardrobe, racked):
    rack, seen = racked(FEW), []
    while looks := stylist.complete([], rack, 4, seen=seen):
        assert all(look.good for look in looks) and len(seen) < 30
        seen += [look.added for look in looks]
    by_type = ([name for name in FEW if wardrobe[name].type == type_] for type_ in ("tops", "bottoms", "shoes"))
    good = [names for names in product(*by_type) if stylist.score(map(wardrobe.get, names)).score >= 70]
    assert Counter(clothes_of(wardrobe, names) for names in seen) == Counter({clothes_of(wardrobe, n) for n in good})


def test_a_capsule_is_as_small_as_any(stylist, wardrobe, racked):
    capsule = stylist.capsule(racked(FEW), looks=6)
    assert len({clothes_of(wardrobe, look.added) for look in capsule.looks}) == 6
    assert set(capsule.pieces) == {name for look in capsule.looks for name in look.added}
    by_type = ([name for name in FEW if wardrobe[name].type == type_] for type_ in ("tops", "bottoms", "shoes"))
    good = [set(names) for names in product(*by_type) if stylist.score(map(wardrobe.get, names)).score >= 70]
    for fewer in combinations(FEW, len(capsule.pieces) - 1):
        assert len({clothes_of(wardrobe, look) for look in good if look <= set(fewer)}) < 6


def test_what_to_buy_fills_the_gap_and_is_not_owned(stylist, wardrobe, racked, rack):
    barefoot = [name for name in FEW if wardrobe[name].type != "shoes"]
    gaps = stylist.gaps(racked(barefoot), rack)
    assert wardrobe[gaps[0].piece].type == "shoes" and len(gaps) == 5
    assert [gap.unlocks for gap in gaps] == sorted((gap.unlocks for gap in gaps), reverse=True)
    for gap in gaps:
        assert gap.piece not in barefoot and gap.unlocks >= len(gap.looks) > 0
        for look in gap.looks:
            assert set(look.added) <= set(barefoot) and look.score >= 70
            assert_scored_as_the_outfit(stylist, [wardrobe[name] for name in (gap.piece, *look.added)], look)
    cold = stylist.gaps(racked([*FEW, "cream-cable-jumper"]), rack, brief=Brief(warmth=5))
    assert "outerwear" in {wardrobe[gap.piece].type for gap in cold}


def test_what_to_buy_keeps_to_the_clients_department(stylist, wardrobe, racked, rack):
    his = [name for name, item in wardrobe.items() if "men's" in item.description.split()]
    dresses = [name for name, item in wardrobe.items() if item.type == "all-body" or "skirt" in name]
    for_him, for_her = (
        {gap.piece for gap in stylist.gaps(racked(owned), rack, 20)} for owned in (his, [*FEW, *dresses])
    )
    assert for_him and not for_him & set(dresses)
    assert for_her and not for_her & set(his)


@settings(max_examples=25)
@given(st.data())
def test_any_wardrobe_and_brief_give_true_scores_in_any_order(stylist, wardrobe, racked, data):
    names, levels = st.lists(st.sampled_from(list(wardrobe)), max_size=14, unique=True), st.none() | st.integers(1, 5)
    owned, offered, locked = data.draw(names), data.draw(names), data.draw(names)[:1]
    brief, rack, kept = Brief("", data.draw(levels), data.draw(levels)), racked(owned), [wardrobe[n] for n in locked]
    looks = stylist.complete(kept, rack, 3, brief)
    assert looks == stylist.complete(kept, racked(reversed(owned)), 3, brief)
    found = [(locked, look) for look in looks] + [([], look) for look in stylist.capsule(rack, 3, brief).looks]
    found += [([gap.piece], gap.looks[0]) for gap in stylist.gaps(rack, racked(offered), 2, brief)]
    for given_, look in found:
        assert_scored_as_the_outfit(stylist, [wardrobe[name] for name in (*given_, *look.added)], look)


def test_one_photo_under_two_types_is_not_worn_with_itself(stylist, wardrobe):
    photo, mask = STARTER_WARDROBE / "white-t-shirt.webp", wardrobe["white-t-shirt"].mask
    items = [stylist.item(photo, type_, mask=mask) for type_ in ("tops", "bottoms", "outerwear")]
    looks = stylist.complete([], [*items, wardrobe["blue-straight-jeans"], wardrobe["white-leather-trainers"]])
    assert looks and all(len({0, 1, 2} & set(look.added)) == 1 for look in looks)


def test_wrong_arguments_are_named(stylist, rack):
    for call in (
        lambda: stylist.capsule(rack, 31),
        lambda: stylist.capsule(rack, 0),
        lambda: stylist.gaps(rack, None),
        lambda: stylist.complete([], rack, brief=4),
        lambda: stylist.complete([], rack, seen=[1]),
        lambda: stylist.search_page("red", rack, 0),
    ):
        with pytest.raises(InputError):
            call()


def test_search_by_words_and_by_an_item(stylist, wardrobe, rack):
    assert "red-satin-gown" in stylist.search("something red for the evening", rack, 2)
    assert stylist.search(wardrobe["blue-straight-jeans"], rack, 2) == ["blue-straight-jeans", "indigo-skinny-jeans"]
    assert stylist.search("black", rack, 1, type="shoes") == ["black-knee-boots"]


def test_ids_file_names_and_her_own_words_come_first(stylist, wardrobe, racked):
    rack = racked(wardrobe)
    odd = stylist.item(STARTER_WARDROBE / "grey-hoodie.webp", "tops", "Red gown, says Zoë 東京で購入")
    rack.add(7, odd, names=["SKU-57024775"])
    for query in ("red gown, says zoe 東京で購入", "RED GOWN says", "東京", "sku-57024775", "570247"):
        assert stylist.search(query, rack, 1) == [7]
    assert stylist.search("navy-blazer.webp", rack, 1) == stylist.search("navy-blazer", rack, 1) == ["navy-blazer"]


def test_search_has_pages_and_says_when_nothing_is_near(stylist, rack):
    for query in ("zzzzqq", "a diesel locomotive"):
        assert stylist.search(query, rack) == [] and stylist.search_page(query, rack).total == 0
    first = stylist.search_page("leather", rack, size=4)
    pages = [stylist.search_page("leather", rack, number, 4).keys for number in range(1, first.pages + 1)]
    assert first.pages > 1 and first.total < len(rack) / 2
    assert [key for keys in pages for key in keys] == stylist.search("leather", rack, first.total)
    assert stylist.search_page("leather", rack, 99, 4).keys == pages[-1]


def test_a_plain_list_is_a_wardrobe_too(stylist, wardrobe):
    assert stylist.search("a woolly hat", [wardrobe["red-court-shoes"], wardrobe["rust-bobble-hat"]]) == [1, 0]


def test_the_commands_take_a_folder_to_a_lookbook(stylist, capsys, tmp_path):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--brief", "a coffee with a friend", "--json"])
        assert not stop.value.code
        out, err = capsys.readouterr()
        return json.loads(out), err

    for folder, names in (("own", FEW[3:9]), ("shop", FEW[:2])):
        (tmp_path / folder).mkdir()
        for name in names:
            shutil.copy(STARTER_WARDROBE / f"{name}.webp", tmp_path / folder)
    (tmp_path / "own" / "broken.jpg").write_text("not a photo")
    packed, err = run("capsule", tmp_path / "own", "--looks", 2, "--pdf", tmp_path / "book.pdf", "--client", "Amara")
    assert "broken.jpg" in err and len(packed["looks"]) == 2
    cover, _, _, packing = (
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "book.pdf")
    )
    assert "Amara" in cover and "Packing list" in packing

    items = list(map(stylist.item, sorted((tmp_path / "own").glob("*.webp"))))
    expected = [
        [items[n].name for n in look.added] for look in stylist.complete([], items, 5, "a coffee with a friend")
    ]
    assert [look["added"] for look in run("looks", tmp_path / "own")[0]["looks"]] == expected
    bought = run("gaps", tmp_path / "own", tmp_path / "shop")[0]["gaps"]
    assert {gap["piece"] for gap in bought} == {f"{name}.webp" for name in FEW[:2]}


def test_suggested_descriptions_name_the_colour_and_the_kind(stylist, wardrobe):
    assert stylist.describe(wardrobe["navy-blazer"]) in ("navy blazer", "navy jacket")
    assert stylist.describe(wardrobe["red-checked-shirt"]) == "red checked shirt"
