"""From compatibility to 0-100: the share of random picks of the same types that would match worse."""

import torch
from torch import Tensor, nn


class Calibration(nn.Module):
    """How random pairs of each two types score, measured on `valid`."""

    usual: Tensor  # (types, types): the mean cosine
    spread: Tensor  # (types, types)
    overlap: Tensor  # the correlation between two pairs that share a piece
    seen: Tensor  # (types, types): whether training had such a pair

    def __init__(self, types: int) -> None:
        super().__init__()
        self.register_buffer("usual", torch.zeros(types, types))
        self.register_buffer("spread", torch.ones(types, types))
        self.register_buffer("overlap", torch.zeros(()))
        self.register_buffer("seen", torch.ones(types, types, dtype=torch.bool))

    def compatibility(self, cosines: Tensor, first_types: Tensor, second_types: Tensor) -> Tensor:
        """Cosines shifted so that a random pair of any types gets 0, as does a pair that training never saw."""
        slope, offset = self.line(first_types, second_types)
        return slope * cosines + offset

    def line(self, first_types: Tensor, second_types: Tensor) -> tuple[Tensor, Tensor]:
        """The slope and offset of `compatibility`, which keep it within -1 to 1."""
        slope = self.seen[first_types, second_types] / (1 + self.usual.abs().max())
        return slope, -slope * self.usual[first_types, second_types]

    def score(self, compatibilities: Tensor, types: Tensor, pairs: Tensor) -> float:
        """For the pairs (2, n) of pieces together, so that it reads the same for one pair as for thirty."""
        first, second = types[pairs]
        spreads = self.line(first, second)[0] * self.spread[first, second]
        by_piece = torch.zeros(len(types)).index_add(0, pairs.flatten(), spreads.repeat(2))
        alone = spreads.square().sum()
        variance = alone + self.overlap * (by_piece.square().sum() - 2 * alone)
        return 100 * float(torch.special.ndtr(compatibilities.double().sum() / variance.sqrt().clamp(min=1e-6)))
