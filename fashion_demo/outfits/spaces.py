"""A compatibility space for each pair of types. Two pieces' compatibility is their cosine there."""

import torch
from torch import Tensor, nn


class Spaces(nn.Module):
    """With `full`, each pair of types has its own matrix, as published.

    Otherwise all share one matrix and each pair weights its rows, which is 60 times smaller.
    """

    pair: Tensor

    def __init__(self, types: int, inputs: int, size: int, full: bool) -> None:
        super().__init__()
        first, second = torch.triu_indices(types, types)
        pair = torch.zeros(types, types, dtype=torch.long)
        pair[first, second] = pair[second, first] = torch.arange(len(first))
        self.register_buffer("pair", pair, persistent=False)
        self.shared = None if full else nn.Linear(inputs, size)
        own = torch.randn(len(first), size, inputs) / inputs**0.5 if full else torch.ones(len(first), size)
        self.own = nn.Parameter(own)

    def forward(self, vectors: Tensor, types: Tensor) -> Tensor:
        """Each piece as a unit vector in the space that it shares with each type: (pieces, types, size)."""
        return nn.functional.normalize(self.project(vectors, types), dim=2)

    def project(self, vectors: Tensor, types: Tensor) -> Tensor:
        if self.shared is not None:
            shared: Tensor = self.shared(vectors)
            return shared.float()[:, None] * self.own[self.pair[types]]
        placed = vectors.new_empty(len(vectors), len(self.pair), self.own.shape[1], dtype=torch.float32)
        for type_ in types.unique():
            matrices = self.own[self.pair[type_]]
            placed[types == type_] = torch.einsum("pi,tsi->pts", vectors[types == type_], matrices).float()
        return placed


def cosines(placed: Tensor, types: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """The cosine of each pair (first[k], second[k]) of the placed pieces."""
    return (placed[first, types[second]] * placed[second, types[first]]).sum(dim=-1)
