from collections import Counter

import pytest

from fashion_demo import InputError


@pytest.fixture(scope="module")
def rack(stylist, wardrobe):
    rack = stylist.rack()
    for name, item in wardrobe.items():
        rack.add(name, item)
    return rack


def test_swaps_are_those_that_scoring_every_piece_would_find(stylist, wardrobe, rack):
    rest = [wardrobe["red-satin-gown"], wardrobe["gold-evening-clutch"]]
    outfit = [*rest, wardrobe["white-leather-trainers"]]
    before = stylist.score(outfit).score
    scores = {name: stylist.score([*rest, item]).score for name, item in wardrobe.items() if item.type == "shoes"}
    better = sorted((name for name in scores if scores[name] > before + 1e-3), key=scores.get, reverse=True)
    swaps = stylist.swaps(outfit, 2, rack, 3)
    assert [swap.piece for swap in swaps] == better[:3] != []
    assert swaps[0].gain == pytest.approx(scores[better[0]] - before, abs=1e-3)


@pytest.mark.parametrize(
    "locked", [[], ["leopard-midi-skirt"], ["navy-lace-dress"], ["navy-blazer", "red-court-shoes"]]
)
def test_completed_looks_differ_and_can_be_worn(stylist, wardrobe, rack, locked):
    looks = stylist.complete([wardrobe[name] for name in locked], rack)
    assert len({frozenset(look.added) for look in looks}) == 5
    for look in looks:
        items = [wardrobe[name] for name in (*locked, *look.added)]
        result, types = stylist.score(items), Counter(item.type for item in items)
        assert not result.problems and not result.missing
        assert (types["all-body"], types["tops"], types["bottoms"]) in ((1, 0, 0), (0, 1, 1))
        assert look.score == pytest.approx(result.score, abs=1e-3)


def test_locked_pieces_that_clash_are_refused(stylist, wardrobe, rack):
    with pytest.raises(InputError, match="2 pairs of shoes"):
        stylist.complete([wardrobe["red-court-shoes"], wardrobe["burgundy-loafers"]], rack)


def test_search_by_words_and_by_a_piece(stylist, wardrobe, rack):
    assert "red-satin-gown" in stylist.search("something red for the evening", rack, 2)
    assert stylist.search(wardrobe["blue-straight-jeans"], rack, 2) == ["blue-straight-jeans", "indigo-skinny-jeans"]
    assert stylist.search("black", rack, 1, type="shoes") == ["black-knee-boots"]


def test_a_plain_list_is_a_wardrobe_too(stylist, wardrobe):
    assert stylist.search("a woolly hat", [wardrobe["red-court-shoes"], wardrobe["rust-bobble-hat"]]) == [1, 0]


def test_suggested_descriptions_name_the_colour_and_the_kind(stylist, wardrobe):
    assert stylist.describe(wardrobe["navy-blazer"]) == "navy blazer"
    assert stylist.describe(wardrobe["red-checked-shirt"]) == "red plaid shirt"
