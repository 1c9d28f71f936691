"""What outfit models are trained to do: the default's listwise loss, and the paper's four triplet losses."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.outfits.fusion import Fused
from fashion_demo.outfits.spaces import Spaces, cosines

_TEMPERATURE = 0.17
_ANCHOR_POWER, _CONTEXT_POWER = -0.5, -0.5  # a few accessories are in hundreds of outfits
_MARGIN = 0.2
_VSIM, _TSIM, _VSE = 5e-5, 5e-5, 5e-3


class OutfitBatch(NamedTuple):
    pieces: Any  # whatever the fusion reads
    types: Tensor
    members: Tensor  # (outfits, pieces)
    counts: Tensor  # how many outfits each piece is in, in the whole training set


class TripletBatch(NamedTuple):
    pieces: Any
    types: Tensor
    triplets: Tensor  # (3, triplets): anchors, positives and negatives


class OutfitLoss(nn.Module):
    def __init__(self, fusion: nn.Module, spaces: Spaces) -> None:
        super().__init__()
        self.fusion = fusion
        self.spaces = spaces

    def place(self, pieces: Any, types: Tensor) -> Tensor:
        placed: Tensor = self.spaces(self.fusion(pieces).vector, types)
        return placed


class ListwiseLoss(OutfitLoss):
    """Every piece is blanked in turn, and must beat all other pieces of its type in the batch."""

    def forward(self, batch: OutfitBatch) -> Tensor:
        placed, types = self.place(batch.pieces, batch.types), batch.types
        # Split once by type: indexing for each pair of types would make the backward pass ten times slower.
        order = types.argsort(stable=True)
        groups = [group.unbind(1) for group in placed[order].split(types.bincount(minlength=placed.shape[1]).tolist())]
        rows = [torch.cat([own[b] @ other[a].T for b, other in enumerate(groups)], 1) for a, own in enumerate(groups)]
        matches = torch.cat(rows).float()[order.argsort()][:, order.argsort()]

        outfits, answers = batch.members.nonzero().T
        is_answer = nn.functional.one_hot(answers, len(types)).bool()
        rest = (batch.members[outfits] & ~is_answer) * batch.counts**_CONTEXT_POWER
        logits = nn.functional.normalize(rest, dim=1) @ matches / _TEMPERATURE
        # Rivals count as often as they are answers, so that being common earns a piece nothing.
        weights = batch.counts**_ANCHOR_POWER
        logits = logits.float() + (batch.members.sum(dim=0) * weights).log()
        rivals = (types[answers, None] == types) & ~batch.members[outfits]
        misses = nn.functional.cross_entropy(logits.masked_fill(~(rivals | is_answer), -1e4), answers, reduction="none")
        return (misses * weights[answers]).sum() / weights[answers].sum()


class TripletLoss(OutfitLoss):
    def forward(self, batch: TripletBatch) -> Tensor:
        fused: Fused = self.fusion(batch.pieces)
        assert fused.photo is not None and fused.sentence is not None
        placed, (a, p, n) = self.spaces(fused.vector, batch.types), batch.triplets
        comp = _hinge(cosines(placed, batch.types, a, p), cosines(placed, batch.types, a, n))

        x, t = (nn.functional.normalize(vectors.float(), dim=1) for vectors in (fused.photo, fused.sentence))
        vsim, tsim = ((_hinge(m[p, n], m[p, a]) + _hinge(m[n, p], m[n, a])) / 2 for m in (x @ x.T, t @ t.T))
        across = x @ t.T
        others = ((a, p), (a, n), (p, a), (p, n), (n, a), (n, p))
        vse = torch.stack([_hinge(across[own, own], across[own, other]) for own, other in others]).mean()
        return comp + _VSIM * vsim + _TSIM * tsim + _VSE * vse


def _hinge(near: Tensor, far: Tensor) -> Tensor:
    return (far - near + _MARGIN).relu().sum() / max(1, len(near))
