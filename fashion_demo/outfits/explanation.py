"""What a model attended to in an item for one facet, and which of its regions help or hurt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from fashion_demo.encoders.frames import Map
from fashion_demo.encoders.words import written_words
from fashion_demo.items import Item
from fashion_demo.outfits.scoring import COMPATIBILITY, Scorer
from fashion_demo.outfits.traits import TRAITS, WORDED
from fashion_demo.taxonomy import FAULTS


@dataclass(frozen=True)
class Explanation:
    regions: Map = field(repr=False)  # the model's attention; sums to 1
    words: list[tuple[str, float]]
    evidence: Map = field(repr=False)  # signed: what each place adds to `compatibility`
    remainder: float  # what the words and the cut-out as a whole add
    compatibility: float  # evidence.sum() + remainder: the mean match with the others, or minus the fault's logit
    even_regions: bool  # the model weighs them all alike, so the map shows nothing
    even_words: bool


def explain(scorer: Scorer, item: Item, others: Sequence[Item], facet: str) -> Explanation:
    """A region's evidence is its weight times the slope of the facet in that weight.

    Where a model is piecewise linear in the weights, as every match but co-attention's is, that is the region's exact
    term in the cosine. Elsewhere it is the first-order term.
    """
    partners = torch.stack([scorer.embed(other).vector for other in others])
    features = item.match_features if facet == "match" else item.features
    with torch.inference_mode(False), torch.enable_grad():
        gain = torch.ones(1, len(features.regions), requires_grad=True)
        if facet == "match":
            vector, _, fused = scorer.forward(item, match_gain=gain)
            value = scorer.pair_terms(vector[None], partners.clone())[0, :, COMPATIBILITY].mean()
            regions, weights = fused.regions[0], fused.words[0]
        else:
            head = FAULTS.index(facet)
            vector, reading, _ = scorer.forward(item, torch.where(torch.arange(len(FAULTS))[:, None] == head, gain, 1))
            value = -scorer.judge.faults(scorer.pair_terms(vector[None], partners.clone())[0])[head]
            read = any(TRAITS[trait] == facet and trait not in item.corrections for trait in WORDED)
            regions, weights = reading.regions[0, head], reading.words[0, head] * read
        (evidence,) = torch.autograd.grad(value, gain, materialize_grads=True)
    words = written_words(item.description) if facet == "match" and scorer.model.text else item.words
    total = float(value.detach())
    return Explanation(
        features.to_maps(regions),
        list(zip(words, weights.tolist(), strict=False)),
        features.to_maps(evidence[0]),
        total - float(evidence.sum()),
        total,
        _is_even(regions),
        _is_even(weights),
    )


def _is_even(weights: Tensor) -> bool:
    return len(weights) > 1 and bool(weights.max() <= 1.02 * weights.min())
