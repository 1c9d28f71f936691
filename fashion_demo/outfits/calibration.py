"""How items picked at random match, which is what a match is measured against."""

import torch
from torch import Tensor, nn


class Calibration(nn.Module):
    """The distribution of random pairs' cosines for each two types, measured on `valid`."""

    usual: Tensor
    spread: Tensor
    overlap: Tensor  # the correlation between two pairs that share an item
    seen: Tensor  # whether training had such a pair

    def __init__(self, types: int) -> None:
        super().__init__()
        self.register_buffer("usual", torch.zeros(types, types))
        self.register_buffer("spread", torch.ones(types, types))
        self.register_buffer("overlap", torch.zeros(()))
        self.register_buffer("seen", torch.ones(types, types, dtype=torch.bool))

    def forward(self, cosines: Tensor, first_types: Tensor, second_types: Tensor) -> tuple[Tensor, Tensor]:
        """Each pair's standard score, and its compatibility from -1 to 1.

        Both are 0 on average for a random pair, and always for a pair of types that training never saw.
        """
        cell = first_types[:, None], second_types
        above = (cosines - self.usual[cell]) * self.seen[cell]
        return above / self.spread[cell], above / (1 + self.usual.abs().max())

    def outfit(self, standard_scores: Tensor) -> Tensor:
        """An outfit's standard score, from those of all its pairs (the last dimension)."""
        pairs = standard_scores.shape[-1]
        sharing = (1 + 8 * pairs) ** 0.5 - 3  # 2 (n - 2) other pairs share an item with each
        return standard_scores.sum(dim=-1) / (pairs * (1 + self.overlap * sharing)).sqrt()
