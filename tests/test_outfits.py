from statistics import fmean

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fashion_demo import InputError
from fashion_demo.catalog import read_catalog
from fashion_demo.outfits.model import PAPER_FUSIONS
from fashion_demo.paths import STARTER_WARDROBE
from tests.running import photo

STARTER = read_catalog(STARTER_WARDROBE)
outfits = st.lists(st.sampled_from(list(STARTER.pieces)), min_size=2, max_size=8, unique=True)


@pytest.fixture
def casual(wardrobe):
    return [wardrobe[name] for name in ("navy-breton-top", "blue-straight-jeans", "tan-ankle-boots")]


def test_the_starter_wardrobes_types_are_detected(stylist):
    wrong = [piece.id for piece in STARTER.pieces.values() if stylist.item(piece.image).type != piece.type]
    assert len(wrong) <= 1, wrong


def test_styled_outfits_beat_the_same_pieces_shuffled(stylist, wardrobe):
    rng = np.random.default_rng(0)
    styled = [[wardrobe[id_] for id_ in outfit.pieces] for outfit in STARTER.outfits]
    shuffled = [
        [rng.choice([other for other in wardrobe.values() if other.type == item.type]) for item in outfit]
        for outfit in styled * 10
    ]
    good, random = (fmean(stylist.score(outfit).score for outfit in group) for group in (styled, shuffled))
    assert good > random + 10
    assert 35 < random < 65  # a score is a percentile among random picks, for drawings as for photos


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


def test_a_regions_evidence_is_what_the_match_loses_without_it(stylist, casual):
    item, other = casual[:2]
    scorer, own = stylist.scorer, stylist.scorer.place(item)

    def match(gain):
        embedding = scorer.model.spaces.embed(scorer.fuse(item, torch.full((1, 100), gain)).vector).numpy()
        return scorer.fits_one(own._replace(embedding=embedding[0]), [scorer.place(other)])[0]

    assert (match(1.0) - match(0.99)) / 0.01 == pytest.approx(stylist.explain(item, [other]).evidence.sum(), abs=5e-3)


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
    assert score("slouchy oatmeal cardi") == pytest.approx(score("loose beige cardigan"), abs=20)


def test_the_best_candidate_does_not_depend_on_its_place(stylist, wardrobe, casual):
    shoes = [item for item in wardrobe.values() if item.type == "shoes"]
    forward, backward = (stylist.fill_blank(casual[:2], order) for order in (shoes, shoes[::-1]))
    assert forward.scores == backward.scores[::-1]
    assert forward.best == len(shoes) - 1 - backward.best == np.argmax(forward.scores)


@pytest.mark.parametrize("fusion", PAPER_FUSIONS)
def test_each_paper_fusion_ships_and_explains_itself(stylist, casual, fusion):
    other = stylist.using(fusion)
    assert other.outfit_model.config.fusion.name == fusion
    assert other.outfit_model.record.results["mango"]["auc"] > 0.7
    assert other.score(casual).compatibility != stylist.score(casual).compatibility
    assert other.explain(casual[0], casual[1:]).regions.sum() == pytest.approx(1, abs=1e-4)
