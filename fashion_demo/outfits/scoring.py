"""Outfit scores and blanks from one outfit model."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from fashion_demo.items import Item
from fashion_demo.outfits import rules
from fashion_demo.outfits.calibration import Floats, percentile
from fashion_demo.outfits.fusion import Fused, Pieces
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.taxonomy import TYPES

_UNWEARABLE = 0.35  # the share of its score that an outfit keeps for each problem


class Placed(NamedTuple):
    """All that scoring needs of a piece."""

    type: int
    photo: str  # the digest
    embedding: NDArray[np.float32]
    lengths: NDArray[np.float32]  # of the embedding, in the space shared with each type
    shoot: NDArray[np.float32]


class Sheaf(NamedTuple):
    """Many pieces of one type, a row each."""

    type: int
    embeddings: NDArray[np.float32]
    lengths: NDArray[np.float32]
    shoots: NDArray[np.float32]

    @classmethod
    def of(cls, pieces: Sequence[Placed]) -> Sheaf:
        arrays = zip(*((piece.embedding, piece.lengths, piece.shoot) for piece in pieces), strict=True)
        return cls(pieces[0].type, *map(np.array, arrays))


class Pair(NamedTuple):
    first: int
    second: int
    score: float
    compatibility: float


@dataclass(frozen=True)
class OutfitScore:
    score: float  # 0 to 100: the share of random picks of the same types that would match worse
    compatibility: float  # -1 to 1: the mean over the pairs
    pairs: list[Pair]
    weakest: int
    problems: list[str]  # these lower `score`
    missing: list[str]  # these do not


@dataclass(frozen=True)
class Choice:
    best: int
    scores: list[float]  # 0 to 100, one a candidate
    problems: list[list[str]]  # what each candidate would make unwearable

    @property
    def ranking(self) -> list[int]:
        """The candidates' indices, best first."""
        return sorted(range(len(self.scores)), key=lambda index: (index != self.best, -self.scores[index]))


class Scorer:
    def __init__(self, model: OutfitModel) -> None:
        self.model = model
        self.scale = model.calibration.scale()
        self._squared_gates = model.spaces.gates(torch.arange(len(TYPES))).detach().square().numpy()
        self._placed: WeakKeyDictionary[Item, Placed] = WeakKeyDictionary()

    def fuse(self, item: Item, gain: Tensor | None = None) -> Fused:
        regions, words = item.photo.regions[None].float(), item.word_vectors[None].float()
        present = torch.ones(words.shape[:2], dtype=torch.bool)
        pooled, garment = item.photo.pooled[None], self.model.garment(regions)
        return self.model.fusion(Pieces(regions, pooled, garment, words, present, gain=gain))

    def place(self, item: Item) -> Placed:
        if (placed := self._placed.get(item)) is None:
            type_ = TYPES.index(item.type)
            embedding = self.model.spaces.embed(self.fuse(item).vector)[0].numpy()
            lengths = np.sqrt(self._squared_gates[type_] @ np.square(embedding)).clip(1e-12)
            shoot = self.model.shoots(item.photo.pooled[None])[0].numpy()
            placed = self._placed[item] = Placed(type_, item.photo.digest, embedding, lengths, shoot)
        return placed

    def queries(self, type_: int, others: Sequence[Placed]) -> NDArray[np.float32]:
        """(others, size). A piece of `type_` has the cosine embedding · query / length with each."""
        return np.array([self._squared_gates[type_, o.type] * o.embedding / o.lengths[type_] for o in others])

    def fits(self, pieces: Sheaf, others: Sequence[Placed]) -> Floats:
        """(pieces, others): the compatibility of each of these pieces with each of the others."""
        type_, types = pieces.type, [other.type for other in others]
        cosines = _dot_products(pieces.embeddings, self.queries(type_, others)) / pieces.lengths[:, types]
        cosines -= _dot_products(pieces.shoots, np.array([other.shoot for other in others]))
        return (cosines * self.scale.slope[type_, types] + self.scale.offset[type_, types]).clip(-1, 1)

    def fits_one(self, piece: Placed, others: Sequence[Placed]) -> Floats:
        return self.fits(Sheaf.of([piece]), others)[0]

    def score(self, items: Sequence[Item]) -> OutfitScore:
        order = sorted(range(len(items)), key=lambda index: items[index].key)
        pieces = [self.place(items[index]) for index in order]
        values, problems = self._compatibilities(pieces), self.problems(pieces)
        pairs = []
        for a, b in itertools.combinations(range(len(pieces)), 2):
            value, first, second = float(values[a, b]), pieces[a], pieces[b]
            score = percentile(value, self.scale.spread[first.type, second.type])
            clash = first.photo == second.photo or (first.type == second.type and not rules.layers(TYPES[first.type]))
            low, high = sorted((order[a], order[b]))
            pairs.append(Pair(low, high, score * _UNWEARABLE**clash, value))

        def fit(index: int) -> tuple[int, float]:
            """A piece whose removal solves a problem is weakest; after that, the one that matches worst."""
            rest = pieces[:index] + pieces[index + 1 :]
            return len(self.problems(rest)) if problems and len(rest) > 1 else 0, values[index].sum()

        return OutfitScore(
            self._points(pieces, values, problems),
            float(values.sum() / (2 * len(pairs))),
            sorted(pairs),
            order[min(range(len(pieces)), key=fit)],
            problems,
            rules.missing([item.type for item in items]),
        )

    def points(self, pieces: Sequence[Placed]) -> float:
        """Just the outfit's score."""
        return self._points(pieces, self._compatibilities(pieces), self.problems(pieces))

    def fill_blank(self, items: Sequence[Item], candidates: Sequence[Item]) -> Choice:
        outfit = [self.place(item) for item in sorted(items, key=lambda item: item.key)]
        is_new = np.arange(len(outfit) + 1) == 0
        already = self.problems(outfit) if len(outfit) > 1 else []
        scores, problems = [], []
        for candidate in map(self.place, candidates):
            filled = [candidate, *outfit]
            problems.append([problem for problem in self.problems(filled) if problem not in already])
            deviation = self.scale.deviation([piece.type for piece in filled], is_new ^ is_new[:, None])
            total = self.fits_one(candidate, outfit).sum()
            scores.append(percentile(total, deviation) * _UNWEARABLE ** len(problems[-1]))
        best = max(range(len(candidates)), key=lambda index: (scores[index], candidates[index].key))
        return Choice(best, scores, problems)

    def problems(self, pieces: Sequence[Placed]) -> list[str]:
        found = rules.problems([TYPES[piece.type] for piece in pieces], [piece.photo for piece in pieces])
        types = sorted({piece.type for piece in pieces})
        if not found and not any(self.scale.slope[pair] for pair in itertools.combinations(types, 2)):
            names = " with ".join(TYPES[type_] for type_ in types)
            found.append(f"The model never saw {names}, so it cannot judge them. Add another type of piece.")
        return found

    def _compatibilities(self, pieces: Sequence[Placed]) -> Floats:
        values = np.zeros((len(pieces), len(pieces)))
        for index in range(1, len(pieces)):
            values[index, :index] = self.fits_one(pieces[index], pieces[:index])
        return values + values.T

    def _points(self, pieces: Sequence[Placed], values: Floats, problems: list[str]) -> float:
        deviation = self.scale.deviation([piece.type for piece in pieces], ~np.eye(len(pieces), dtype=bool))
        return percentile(values.sum() / 2, deviation) * _UNWEARABLE ** len(problems)


def _dot_products(first: NDArray[np.float32], second: NDArray[np.float32]) -> NDArray[np.float32]:
    """In torch, because NumPy's own threads would fight torch's for the cores."""
    return (torch.from_numpy(first) @ torch.from_numpy(second).T).numpy()
