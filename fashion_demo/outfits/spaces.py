"""A compatibility space for each pair of types. Two pieces' compatibility is their cosine there."""

import torch
from torch import Tensor, nn


class Spaces(nn.Module):
    pair: Tensor  # (types, types): the number of each pair's space

    def __init__(self, types: int) -> None:
        super().__init__()
        first, second = torch.triu_indices(types, types)
        pair = torch.zeros(types, types, dtype=torch.long)
        pair[first, second] = pair[second, first] = torch.arange(len(first))
        self.register_buffer("pair", pair, persistent=False)
        self.count = len(first)

    def forward(self, vectors: Tensor, types: Tensor) -> Tensor:
        """Each piece as a unit vector in the space that it shares with each type: (pieces, types, size)."""
        raise NotImplementedError


class FullSpaces(Spaces):
    """A matrix for each pair of types, as published."""

    def __init__(self, types: int, inputs: int, size: int) -> None:
        super().__init__(types)
        self.matrices = nn.Parameter(torch.randn(self.count, size, inputs) / inputs**0.5)

    def forward(self, vectors: Tensor, types: Tensor) -> Tensor:
        placed = vectors.new_empty(len(vectors), len(self.pair), self.matrices.shape[1], dtype=torch.float32)
        matrices = self.matrices.unbind()
        for type_ in types.unique():
            own = vectors[types == type_]
            placed[types == type_] = torch.stack([own @ matrices[n].T for n in self.pair[type_]], dim=1).float()
        return nn.functional.normalize(placed, dim=2)


class SharedSpaces(Spaces):
    """One matrix whose rows each pair of types weights in its own way: 60 times smaller, and quick to search."""

    def __init__(self, types: int, inputs: int, size: int, direct: int) -> None:
        super().__init__(types)
        self.shared = nn.Linear(inputs - direct, size)
        self.weights = nn.Parameter(torch.ones(self.count, size + direct))

    def embed(self, vectors: Tensor) -> Tensor:
        learned = self.shared.in_features
        return torch.cat([self.shared(vectors[:, :learned]).float(), vectors[:, learned:]], dim=1)

    def gates(self, types: Tensor) -> Tensor:
        """What a piece of each of these types multiplies its embedding by, to meet each type."""
        return self.weights[self.pair[types]]

    def forward(self, vectors: Tensor, types: Tensor) -> Tensor:
        return nn.functional.normalize(self.embed(vectors)[:, None] * self.gates(types), dim=2)


def cosines(placed: Tensor, types: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """The cosine of each pair (first[k], second[k]) of the placed pieces."""
    return (placed[first, types[second]] * placed[second, types[first]]).sum(dim=-1)
