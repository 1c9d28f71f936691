"""From cosines to 0-100: the share of random picks of the same types that would match worse."""

import math
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

Floats = NDArray[np.float64]


class Scale(NamedTuple):
    """Tables of (types, types). A pair's compatibility is its cosine times `slope`, plus `offset`.

    A random pair of any types gets 0 on average, and a pair of types that training never saw always does.
    """

    slope: Floats
    offset: Floats
    spread: Floats  # of a random pair's compatibility
    overlap: float  # the correlation between two pairs that share a piece

    def deviation(self, types: list[int], pairs: NDArray[np.bool_]) -> float:
        """How much the summed compatibility of these pairs (a symmetric mask) varies among random picks."""
        spreads = self.spread[np.ix_(types, types)] * pairs
        alone = np.square(spreads).sum() / 2
        return math.sqrt(alone + self.overlap * (np.square(spreads.sum(axis=1)).sum() - 2 * alone))


def percentile(total: float, deviation: float) -> float:
    return 50 * math.erfc(-total / (math.sqrt(2) * max(deviation, 1e-6)))


class Calibration(nn.Module):
    """How the cosines of random pairs are distributed for each two types, measured on `valid`."""

    usual: Tensor
    spread: Tensor
    overlap: Tensor
    seen: Tensor  # whether training had such a pair

    def __init__(self, types: int) -> None:
        super().__init__()
        self.register_buffer("usual", torch.zeros(types, types))
        self.register_buffer("spread", torch.ones(types, types))
        self.register_buffer("overlap", torch.zeros(()))
        self.register_buffer("seen", torch.ones(types, types, dtype=torch.bool))

    def scale(self) -> Scale:
        usual, spread = self.usual.double().numpy(), self.spread.double().numpy()
        slope = self.seen.numpy() / (1 + np.abs(usual).max())  # keeps compatibility within -1 to 1
        return Scale(slope, -slope * usual, slope * spread, float(self.overlap))
