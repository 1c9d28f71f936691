"""What a match is trained to do: the default's listwise loss, and the paper's four triplet losses."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.outfits.fusions.base import Fused
from fashion_demo.outfits.spaces import Spaces

_TEMPERATURE = 0.17
_ANCHOR_POWER, _CONTEXT_POWER = -0.5, -0.5  # a few accessories are in hundreds of outfits
_MARGIN = 0.2
_VSIM, _TSIM, _VSE = 5e-5, 5e-5, 5e-3


class OutfitBatch(NamedTuple):
    inputs: Any  # whatever the fusion reads
    types: Tensor
    members: Tensor  # (outfits, items)
    counts: Tensor  # how many outfits each item is in, in the whole training set


class TripletBatch(NamedTuple):
    inputs: Any
    types: Tensor
    triplets: Tensor  # (3, triplets): anchors, positives and negatives


class MatchLoss(nn.Module):
    def __init__(self, fusion: nn.Module, spaces: Spaces) -> None:
        super().__init__()
        self.fusion = fusion
        self.spaces = spaces

    def embed(self, inputs: Any, types: Tensor) -> Tensor:
        return self.spaces.embed(self.fusion(inputs).vector, types)


class ListwiseLoss(MatchLoss):
    """Every item is blanked in turn, and must beat all other items of its type in the batch."""

    def forward(self, batch: OutfitBatch) -> Tensor:
        embeddings, types = self.embed(batch.inputs, batch.types), batch.types
        matches = self.spaces.cosines(embeddings, types, embeddings, types)
        outfits, answers = batch.members.nonzero().T
        is_answer = nn.functional.one_hot(answers, len(types)).bool()
        rest = (batch.members[outfits] & ~is_answer) * batch.counts**_CONTEXT_POWER
        logits = nn.functional.normalize(rest, dim=1) @ matches / _TEMPERATURE
        # Rivals count as often as they are answers, so that being common earns an item nothing.
        weights = batch.counts**_ANCHOR_POWER
        logits = logits.float() + (batch.members.sum(dim=0) * weights).log()
        rivals = (types[answers, None] == types) & ~batch.members[outfits]
        misses = nn.functional.cross_entropy(logits.masked_fill(~(rivals | is_answer), -1e4), answers, reduction="none")
        return (misses * weights[answers]).sum() / weights[answers].sum()


class TripletLoss(MatchLoss):
    def forward(self, batch: TripletBatch) -> Tensor:
        terms = self.terms(batch)
        return terms["comp"] + _VSIM * terms["vsim"] + _TSIM * terms["tsim"] + _VSE * terms["vse"]

    def terms(self, batch: TripletBatch) -> dict[str, Tensor]:
        fused: Fused = self.fusion(batch.inputs)
        assert fused.photo is not None and fused.sentence is not None
        embeddings, (a, p, n) = self.spaces.embed(fused.vector, batch.types), batch.triplets
        cosines = self.spaces.cosines(embeddings, batch.types, embeddings, batch.types)
        comp = _hinge(cosines[a, p], cosines[a, n])  # l(W_uv m_a, W_uv m_p, W_uv m_n)

        x, t = (nn.functional.normalize(vectors.float(), dim=1) for vectors in (fused.photo, fused.sentence))
        # The mean of l(x_p, x_n, x_a) and l(x_n, x_p, x_a), on photos and then on sentences.
        vsim, tsim = ((_hinge(m[p, n], m[p, a]) + _hinge(m[n, p], m[n, a])) / 2 for m in (x @ x.T, t @ t.T))
        across = x @ t.T
        others = ((a, p), (a, n), (p, a), (p, n), (n, a), (n, p))  # l(photo, own sentence, other sentence)
        vse = torch.stack([_hinge(across[own, own], across[own, other]) for own, other in others]).mean()
        return {"comp": comp, "vsim": vsim, "tsim": tsim, "vse": vse}


def _hinge(near: Tensor, far: Tensor) -> Tensor:
    """l(x, y, z) = max(0, cos(x, z) − cos(x, y) + margin), averaged."""
    return (far - near + _MARGIN).relu().sum() / max(1, len(near))
