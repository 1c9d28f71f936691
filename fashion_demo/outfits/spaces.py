"""A compatibility space for each pair of types. Two items' compatibility is their cosine there."""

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

    def embed(self, vectors: Tensor, types: Tensor, lengths_fixed: bool = False) -> Tensor:
        """All that `cosines` needs of each fused vector. With `lengths_fixed`, no gradient goes through normalising."""
        raise NotImplementedError

    def cosines(self, first: Tensor, first_types: Tensor, second: Tensor, second_types: Tensor) -> Tensor:
        """(first, second): the cosine of each pair of embeddings."""
        types = first_types.unique().tolist()
        if len(types) == 1:
            return self._of_one_type(first, types[0], second, second_types)
        order = first_types.argsort(stable=True)
        groups = zip(first[order].split(first_types.bincount()[types].tolist()), types, strict=True)
        return torch.cat([self._of_one_type(*group, second, second_types) for group in groups])[order.argsort()]

    def _of_one_type(self, first: Tensor, type_: int, second: Tensor, second_types: Tensor) -> Tensor:
        raise NotImplementedError


class FullSpaces(Spaces):
    """A matrix W_uv for each pair of types, as published."""

    def __init__(self, types: int, inputs: int, size: int) -> None:
        super().__init__(types)
        self.matrices = nn.Parameter(torch.randn(self.count, size, inputs) / inputs**0.5)

    def embed(self, vectors: Tensor, types: Tensor, lengths_fixed: bool = False) -> Tensor:
        placed = vectors.new_empty(len(vectors), len(self.pair), self.matrices.shape[1], dtype=torch.float32)
        matrices = self.matrices.unbind()
        for type_ in types.unique():
            own = vectors[types == type_]
            placed[types == type_] = torch.stack([own @ matrices[n].T for n in self.pair[type_]], dim=1).float()
        lengths = placed.norm(dim=2, keepdim=True).clamp(min=1e-12)
        return (placed / (lengths.detach() if lengths_fixed else lengths)).flatten(1)

    def _of_one_type(self, first: Tensor, type_: int, second: Tensor, second_types: Tensor) -> Tensor:
        first, second = (own.unflatten(1, (len(self.pair), -1)) for own in (first, second))
        cosines = first.new_empty(len(first), len(second))
        for other in second_types.unique():
            cosines[:, second_types == other] = (first[:, other] @ second[second_types == other, type_].T).float()
        return cosines


class SharedSpaces(Spaces):
    """One matrix whose rows each pair of types weights in its own way: 60 times smaller, and quick to search."""

    def __init__(self, types: int, inputs: int, size: int, direct: int) -> None:
        super().__init__(types)
        self.shared = nn.Linear(inputs - direct, size)
        self.weights = nn.Parameter(torch.ones(self.count, size + direct))

    def embed(self, vectors: Tensor, types: Tensor, lengths_fixed: bool = False) -> Tensor:
        """The vector in the shared space, then its length in the space that it has with each type."""
        learned = self.shared.in_features
        shared = torch.cat([self.shared(vectors[:, :learned]).float(), vectors[:, learned:]], dim=1)
        lengths = (
            (shared.square() @ self.weights.square().T).float().gather(1, self.pair[types]).clamp(min=1e-12).sqrt()
        )
        return torch.cat([shared, lengths.detach() if lengths_fixed else lengths], dim=1)

    def _of_one_type(self, first: Tensor, type_: int, second: Tensor, second_types: Tensor) -> Tensor:
        size = self.weights.shape[1]
        gates = nn.functional.embedding(self.pair[type_, second_types], self.weights)
        queries = gates.square() * second[:, :size] / second[:, size + type_, None]
        return (first[:, :size] @ queries.T).float() / first[:, size:][:, second_types]
