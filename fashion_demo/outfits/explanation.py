"""What a model attended to in a piece, and which of its regions raise or lower a match."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch

from fashion_demo.backbone.framing import Map
from fashion_demo.items import Item
from fashion_demo.outfits.scoring import Scorer


@dataclass(frozen=True)
class Explanation:
    regions: Map = field(repr=False)  # the model's attention; sums to 1
    words: list[tuple[str, float]]
    evidence: Map = field(repr=False)  # signed: what each place adds to `compatibility`
    remainder: float  # what the words and the photo as a whole add
    compatibility: float  # the mean with the others: evidence.sum() + remainder


def explain(scorer: Scorer, item: Item, others: Sequence[Item]) -> Explanation:
    """A region's evidence is its weight times the slope of the match in that weight.

    Where a model is piecewise linear in the weights, as all but co-attention are, that is the region's exact
    term in the cosine.
    """
    own, partners = scorer.place(item), [scorer.place(other) for other in others]
    types = [partner.type for partner in partners]
    slopes = scorer.scale.slope[own.type, types] / own.lengths[types]
    direction = torch.from_numpy((slopes[:, None] * scorer.queries(own.type, partners)).mean(axis=0))
    with torch.inference_mode(False), torch.enable_grad():
        gain = torch.ones(1, len(item.photo.regions), requires_grad=True)
        fused = scorer.fuse(item, gain)
        (evidence,) = torch.autograd.grad(scorer.model.spaces.embed(fused.vector)[0].double() @ direction, gain)
    total = float(scorer.fits_one(own, partners).mean())
    return Explanation(
        item.photo.to_maps(fused.regions[0].detach()),
        list(zip(item.words, fused.words[0].tolist(), strict=True)),
        item.photo.to_maps(evidence[0]),
        total - float(evidence.sum()),
        total,
    )
