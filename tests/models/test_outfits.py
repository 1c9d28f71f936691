from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fashion_demo import InputError
from fashion_demo.catalog import read_catalog
from fashion_demo.outfits.fusions import PAPER_FUSIONS
from fashion_demo.outfits.scoring import COMPATIBILITY
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.taxonomy import FACETS, FAULTS
from tests.running import photo

STARTER = read_catalog(STARTER_WARDROBE)
outfits = st.lists(st.sampled_from(list(STARTER.pieces)), min_size=2, max_size=8, unique=True)


@pytest.fixture
def casual(wardrobe):
    return [wardrobe[name] for name in ("navy-breton-top", "blue-straight-jeans", "tan-ankle-boots")]


def styled_and_shuffled(wardrobe):
    rng = np.random.default_rng(0)
    styled = [[wardrobe[id_] for id_ in outfit.pieces] for outfit in STARTER.outfits]
    shuffled = [
        [rng.choice([other for other in wardrobe.values() if other.type == item.type]) for item in outfit]
        for outfit in styled * 10
    ]
    return styled, shuffled


def test_styled_outfits_beat_the_same_items_shuffled(stylist, wardrobe):
    good, random = (fmean(stylist.score(outfit).score for outfit in group) for group in styled_and_shuffled(wardrobe))
    assert good > random + 10


@given(outfits, st.randoms())
def test_a_score_is_in_range_and_ignores_order(stylist, wardrobe, names, random):
    shuffled = random.sample(names, len(names))
    first, second = (stylist.score([wardrobe[name] for name in order]) for order in (names, shuffled))
    assert 0 <= first.score <= 100 and -1 <= first.compatibility <= 1
    assert (first.score, names[first.weakest]) == (second.score, shuffled[second.weakest])
    assert len(first.pairs) == len(names) * (len(names) - 1) / 2
    assert first.compatibility == pytest.approx(fmean(pair.compatibility for pair in first.pairs))


@given(outfits)
def test_evidence_and_its_remainder_sum_to_the_pairs_compatibility(stylist, wardrobe, names):
    item, other = (wardrobe[name] for name in names[:2])
    why = stylist.explain(item, [other])
    assert why.evidence.sum() + why.remainder == pytest.approx(stylist.score([item, other]).compatibility, abs=1e-4)
    assert why.regions.sum() == pytest.approx(1, abs=1e-4) and why.regions.min() >= 0
    assert sum(weight for _, weight in why.words) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("facet", FAULTS)
def test_a_facets_evidence_is_what_it_loses_without_those_regions(stylist, casual, facet):
    (item, other, _), scorer, head = casual, stylist.scorer, FAULTS.index(facet)

    def value(gain):
        gains = torch.ones(len(FAULTS), 100).index_fill(0, torch.tensor(head), gain)
        return -float(
            scorer.pair_terms(scorer.forward(item, gains)[0][None], scorer.embed(other).vector[None])[0, 0, head]
        )

    why = stylist.explain(item, [other], facet)
    assert value(1.0) == pytest.approx(why.evidence.sum() + why.remainder, abs=1e-4)
    assert (value(1.001) - value(0.999)) / 0.002 == pytest.approx(why.evidence.sum(), abs=0.03)


def test_the_matchs_evidence_is_what_it_loses_without_the_regions(stylist, casual):
    (item, other, _), scorer = casual, stylist.scorer
    lengths = scorer.embed(item).vector[-11:]  # evidence is a term of the cosine's numerator

    def match(gain):
        vector = torch.cat([scorer.forward(item, match_gain=torch.full((1, 100), gain))[0][:-11], lengths])
        return float(scorer.pair_terms(vector[None], scorer.embed(other).vector[None])[0, 0, COMPATIBILITY])

    assert (match(1.0) - match(0.99)) / 0.01 == pytest.approx(stylist.explain(item, [other]).evidence.sum(), abs=5e-3)


def test_each_facet_looks_at_its_own_places(stylist, wardrobe):
    item, others = wardrobe["red-checked-shirt"], [wardrobe["leopard-midi-skirt"]]
    maps = [stylist.explain(item, others, facet).regions for facet in FAULTS]
    assert all(np.abs(a - b).sum() > 0.1 for a, b in combinations(maps, 2))
    with pytest.raises(InputError, match="“price” is not a facet"):
        stylist.explain(item, others, "price")


@given(outfits)
def test_the_reasons_add_up_to_the_score(stylist, wardrobe, names):
    result = stylist.score([wardrobe[name] for name in names])
    assert result.base == stylist.score(list(wardrobe.values())[:2]).base
    assert result.base + sum(reason.effect for reason in result.reasons) == pytest.approx(result.score, abs=1e-4)
    assert {reason.facet for reason in result.reasons} == set(FACETS)
    assert result.reasons[0].effect == min(r.effect for r in result.reasons) or result.reasons[0].effect >= 0
    for reason in result.reasons:
        named = [wardrobe[names[index]].traits.kind for index in reason.pieces]
        assert reason.text + "." in result.problems or all(kind in reason.text for kind in named)


@pytest.mark.parametrize(
    ("names", "facet"),
    [
        (["red-checked-shirt", "leopard-midi-skirt", "black-knee-boots"], "pattern"),
        (["red-court-shoes", "grey-joggers"], "formality"),
        (["ivory-floral-sundress", "rust-bobble-hat"], "season"),
    ],
)
def test_a_clear_mistake_scores_low_and_is_named(stylist, wardrobe, names, facet):
    result = stylist.score([wardrobe[name] for name in names])
    assert result.score < 50
    assert (result.reasons[0].facet, result.reasons[0].pieces) == (facet, (0, 1))


def test_a_white_shirt_and_jeans_may_go_out(stylist, wardrobe):
    assert stylist.score([wardrobe["white-poplin-shirt"], wardrobe["blue-straight-jeans"]]).score >= 70


def test_traits_are_read_and_the_score_follows_a_correction(stylist, wardrobe):
    shirt, gown, heels = (wardrobe[name] for name in ("red-checked-shirt", "red-satin-gown", "red-court-shoes"))
    assert (shirt.traits.colour, shirt.traits.pattern) == ("red", "check") and gown.traits.formality >= 4
    sporty = stylist.item(photo("red-court-shoes"), traits={"formality": "1", "kind": " Running  Trainers"})
    assert (sporty.traits.formality, sporty.traits.kind) == (1, "running trainers")
    assert stylist.score([gown, sporty]).score < stylist.score([gown, heels]).score - 15
    for traits, cause in (({"warmth": 6}, "“6” is not a warmth"), ({"size": 8}, "not a trait"), ("red", "as a dict")):
        with pytest.raises(InputError, match=cause):
            stylist.item(photo("red-court-shoes"), traits=traits)


def test_her_description_counts_beside_sandals(stylist, wardrobe):
    sandals = next(item for name, item in wardrobe.items() if "sandals" in name)
    heavy, light = (stylist.item(photo("mustard-cardigan"), description=text) for text in ("heavy wool", "light linen"))
    assert heavy.traits.warmth > light.traits.warmth
    assert stylist.score([heavy, sandals]).score < stylist.score([light, sandals]).score - 10


@given(outfits)
def test_a_candidates_score_is_that_of_its_outfit(stylist, wardrobe, names):
    *outfit, candidate = (wardrobe[name] for name in names)
    assert stylist.fill_blank(outfit, [candidate]).scores == pytest.approx(
        [stylist.score([*outfit, candidate]).score], abs=1e-3
    )


def test_evidence_depends_on_the_other_piece(stylist, casual):
    first, second = (stylist.explain(casual[0], [other]).evidence for other in casual[1:])
    assert np.abs(first - second).sum() > 1e-3


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        (["navy-blazer", "navy-blazer"], "same piece"),
        (["red-court-shoes", "black-knee-boots", "burgundy-loafers"], "3 pairs of shoes"),
        (["little-black-dress", "navy-lace-dress", "black-quilted-bag"], "2 dresses"),
        (["gold-hoop-earrings", "gold-pendant-necklace"], "all pieces of jewellery"),
    ],
)
def test_what_cannot_be_worn_scores_low_and_says_why(stylist, wardrobe, names, problem):
    result = stylist.score([wardrobe[name] for name in names])
    assert result.score <= 35
    assert problem in result.problems[0]


def test_what_is_missing_is_named(stylist, casual):
    assert stylist.score(casual).missing == []
    assert stylist.score(casual[:2]).missing == ["shoes"]


@pytest.mark.parametrize("count", [0, 1, 21])
def test_too_few_or_too_many_pieces_are_refused(stylist, casual, count):
    with pytest.raises(InputError, match=r"at least 2|at most 20"):
        stylist.score(casual[:1] * count)


def test_descriptions_work_however_they_are_written(stylist, casual):
    def score(description):
        return stylist.score([stylist.item(photo("cream-cable-jumper"), "tops", description), *casual[1:]]).score

    assert score("CREAM WOOL JUMPER") == score("cream wool jumper") == score("cream wool jumper " * 3000)
    assert score(None) == score("") == score("  !? ")
    assert score("slouchy oatmeal cardi") != score(None)
    assert score("slouchy oatmeal cardi") == pytest.approx(score("loose beige cardigan"), abs=6)


def test_the_best_candidate_does_not_depend_on_its_place(stylist, wardrobe, casual):
    shoes = [item for item in wardrobe.values() if item.type == "shoes"]
    forward, backward = (stylist.fill_blank(casual[:2], order) for order in (shoes, shoes[::-1]))
    assert forward.scores == backward.scores[::-1]
    assert forward.best == len(shoes) - 1 - backward.best == np.argmax(forward.scores)


@pytest.mark.parametrize("fusion", PAPER_FUSIONS)
def test_each_paper_fusion_ships_and_explains_itself(stylist, wardrobe, casual, fusion):
    other = stylist.using(fusion)
    assert other.outfit_model.config.fusion.name == fusion
    styled, random = ([other.score(own).compatibility for own in group] for group in styled_and_shuffled(wardrobe))
    assert fmean(styled) > fmean(random)
    assert other.explain(casual[0], casual[1:]).even_regions == (fusion == "common-space")
    assert other.score(casual).compatibility != stylist.score(casual).compatibility
    assert other.explain(casual[0], casual[1:]).regions.sum() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "call",
    [
        lambda stylist, items: stylist.item(None),
        lambda stylist, items: stylist.item(photo("navy-blazer"), 3),
        lambda stylist, items: stylist.item(photo("navy-blazer"), description=3),
        lambda stylist, items: list(stylist.items([photo("navy-blazer")])),
        lambda stylist, items: list(stylist.items(None)),
        lambda stylist, items: stylist.score(None),
        lambda stylist, items: stylist.score(["shirt.jpg", "jeans.jpg"]),
        lambda stylist, items: stylist.fill_blank(items, 3),
        lambda stylist, items: stylist.explain(None, items),
        lambda stylist, items: stylist.swaps(items, "first", items),
        lambda stylist, items: stylist.swaps(items, 0, None),
        lambda stylist, items: stylist.complete([], items, "five"),
        lambda stylist, items: stylist.search(3, items),
        lambda stylist, items: stylist.caption(3),
        lambda stylist, items: stylist.retouch(photo("navy-blazer"), [[1]], "left", 2),
    ],
)
def test_an_argument_of_the_wrong_kind_is_an_input_error(stylist, casual, call):
    with pytest.raises(InputError):
        call(stylist, casual)
