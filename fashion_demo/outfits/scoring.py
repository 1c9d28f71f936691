"""Outfit scores, blanks and explanations from one outfit model."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from fashion_demo.backbone.framing import Map
from fashion_demo.catalog import TYPES
from fashion_demo.items import Item
from fashion_demo.outfits import rules
from fashion_demo.outfits.fusions import Fused
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.outfits.spaces import cosines

_UNWEARABLE = 0.35  # the share of its score that an outfit keeps for each problem


class Pair(NamedTuple):
    first: int
    second: int
    score: float
    compatibility: float


@dataclass(frozen=True)
class OutfitScore:
    score: float  # 0 to 100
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


@dataclass(frozen=True)
class Explanation:
    regions: Map = field(repr=False)  # the model's attention; sums to 1
    words: list[tuple[str, float]]
    evidence: Map = field(repr=False)  # signed: what each place adds to `compatibility`
    remainder: float  # what the words and the photo as a whole add
    compatibility: float  # the mean with the others: evidence.sum() + remainder


class Scorer:
    def __init__(self, model: OutfitModel) -> None:
        self.model = model
        self._placed: WeakKeyDictionary[Item, Tensor] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def score(self, items: Sequence[Item]) -> OutfitScore:
        order = sorted(range(len(items)), key=lambda index: items[index].key)
        pairs = torch.combinations(torch.tensor(order)).T
        types = _types(items)
        values = self._compatibilities(items, pairs)
        listed = []
        for column, (first, second) in enumerate(pairs.T.tolist()):
            score = self.model.calibration.score(values[[column]], types, pairs[:, [column]])
            score *= _UNWEARABLE ** len(self._pair_problems(items[first], items[second]))
            listed.append(Pair(min(first, second), max(first, second), score, float(values[column])))
        problems = self._problems(items)

        def fit(index: int) -> tuple[int, float]:
            """A piece whose removal solves a problem is weakest; after that, the one that matches worst."""
            rest = [item for other, item in enumerate(items) if other != index]
            left = len(self._problems(rest)) if problems and len(rest) > 1 else 0
            return left, float(values[(pairs == index).any(dim=0)].sum())

        return OutfitScore(
            self.model.calibration.score(values, types, pairs) * _UNWEARABLE ** len(problems),
            float(values.mean()),
            sorted(listed),
            min(order, key=fit),
            problems,
            rules.missing([item.type for item in items]),
        )

    def fill_blank(self, items: Sequence[Item], candidates: Sequence[Item]) -> Choice:
        outfit = sorted(items, key=lambda item: item.key)
        pairs = torch.tensor([[0] * len(outfit), range(1, len(outfit) + 1)])
        already = self._problems(outfit) if len(outfit) > 1 else []
        scores, problems = [], []
        for candidate in candidates:
            filled = [candidate, *outfit]
            problems.append([problem for problem in self._problems(filled) if problem not in already])
            score = self.model.calibration.score(self._compatibilities(filled, pairs), _types(filled), pairs)
            scores.append(score * _UNWEARABLE ** len(problems[-1]))
        best = max(range(len(candidates)), key=lambda index: (scores[index], candidates[index].key))
        return Choice(best, scores, problems)

    def explain(self, item: Item, others: Sequence[Item]) -> Explanation:
        """Each region's part is its weight times the slope of the match in that weight.

        The default model is piecewise linear in the weights, so that is the region's exact term in the cosine.
        """
        own, types = _types([item]), _types(others)
        partners = torch.stack([self._place(other)[own[0]] for other in others])
        slope, offset = self.model.calibration.line(own, types)
        with torch.enable_grad():
            gain = torch.ones(1, len(item.photo.regions), requires_grad=True)
            fused = self.fuse(item, gain)
            raw = self.model.spaces.project(fused.vector, own)[0, types]
            matches = (raw * partners).sum(dim=1) / raw.norm(dim=1).detach()
            compatibility = (slope * matches + offset).mean()
            (evidence,) = torch.autograd.grad(compatibility, gain)
        total = compatibility.item()
        return Explanation(
            item.photo.to_maps(fused.regions[0].detach()),
            list(zip(item.words, fused.words[0].tolist(), strict=True)),
            item.photo.to_maps(evidence[0]),
            total - float(evidence.sum()),
            total,
        )

    def fuse(self, item: Item, gain: Tensor | None = None) -> Fused:
        photo, words = item.photo, item.word_vectors[None]
        present = torch.ones(words.shape[:2], dtype=torch.bool)
        pieces = self.model.pieces(photo.regions[None], photo.pooled[None], words, present)
        return self.model.fusion(pieces._replace(gain=gain))

    def _place(self, item: Item) -> Tensor:
        with self._lock:
            if item not in self._placed:
                self._placed[item] = self.model.spaces(self.fuse(item).vector, _types([item]))[0]
            return self._placed[item]

    def _compatibilities(self, items: Sequence[Item], pairs: Tensor) -> Tensor:
        types, placed = _types(items), torch.stack([self._place(item) for item in items])
        return self.model.calibration.compatibility(cosines(placed, types, *pairs), *types[pairs])

    def _problems(self, items: Sequence[Item]) -> list[str]:
        found = rules.problems([item.type for item in items], [item.photo.digest for item in items])
        types = _types(items).unique()
        if not found and not self.model.calibration.seen[types][:, types].triu(1).any():
            names = " with ".join(TYPES[type_] for type_ in types)
            found.append(f"The model never saw {names}, so it cannot judge them. Add another type of piece.")
        return found

    def _pair_problems(self, first: Item, second: Item) -> list[str]:
        if first.type == second.type and first.photo.digest != second.photo.digest and rules.layers(first.type):
            return []
        return self._problems([first, second])


def _types(items: Sequence[Item]) -> Tensor:
    return torch.tensor([TYPES.index(item.type) for item in items])
