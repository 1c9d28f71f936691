"""Outfit scores and blanks from one outfit model."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from fashion_demo.encoders.features import Inputs, Words
from fashion_demo.items import Item
from fashion_demo.outfits import rules
from fashion_demo.outfits.fusions.base import Batch, Fused
from fashion_demo.outfits.judge import Judge
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.outfits.reasons import Reason, facet_reasons
from fashion_demo.outfits.traits import TRAITS, Reading, fusion_prior
from fashion_demo.taxonomy import FAULTS, TYPES

MATCH, COMPATIBILITY = len(FAULTS), len(FAULTS) + 1  # a pair's terms, after each fault's logit

_UNWEARABLE = 0.35  # the share of its score that an outfit keeps for each problem
_MATCH_IN_BLAME = 0.3
_PAIRS_AT_ONCE = 2048  # stays in the CPU's cache


class Embedding(NamedTuple):
    """All that scoring needs of an item."""

    type: int
    digest: str
    vector: Tensor  # its category, the judge's embedding and the spaces'


class Pair(NamedTuple):
    first: int
    second: int
    score: float
    compatibility: float


@dataclass(frozen=True)
class OutfitScore:
    score: float  # 0 to 100: from 70 it is fit to wear, and under 40 it has a clear mistake
    compatibility: float  # -1 to 1: the mean match over the pairs
    pairs: list[Pair]
    weakest: int
    problems: list[str]  # these lower `score`
    missing: list[str]  # these do not
    base: float  # a usual outfit's score, which the reasons' effects take to this one's
    reasons: list[Reason]  # the worst first, and after the bad ones the best first


@dataclass(frozen=True)
class Choice:
    best: int
    scores: list[float]  # of the outfit with each candidate
    problems: list[list[str]]  # what each candidate would make unwearable

    @property
    def ranking(self) -> list[int]:
        """The candidates' indices, best first."""
        return sorted(range(len(self.scores)), key=lambda index: (index != self.best, -self.scores[index]))


class Scorer:
    def __init__(self, model: OutfitModel) -> None:
        self.model = model
        self.judge = model.sense.judge
        self._embeddings: WeakKeyDictionary[Item, Embedding] = WeakKeyDictionary()

    def forward(
        self, item: Item, facet_gain: Tensor | None = None, match_gain: Tensor | None = None
    ) -> tuple[Tensor, Reading, Fused]:
        """The item's vector, and the attention behind it. The gains are for tracing it back to regions."""
        model, type_ = self.model, torch.tensor([TYPES.index(item.type)])
        reading = model.sense.reader(Inputs.of([item.features]), type_, Words.of(item.word_vectors), facet_gain)
        chances = model.sense.reader.corrected(reading.chances(), item.corrections)
        trusted = torch.tensor([[fault not in map(TRAITS.get, item.corrections) for fault in FAULTS]])
        judged = self.judge.embed(chances, type_, reading.residual, trusted)

        features, category = item.match_features, torch.tensor([model.category(item.type)])
        words = model.text(model.text.tokens([item.description])) if model.text else Words.of(item.match_word_vectors)
        regions = features.regions[None, :, -model.config.encoder.channels :].float()
        fused = model.fusion(Batch(regions, features.pooled[None], words, fusion_prior(reading.regions), match_gain))
        matched = model.spaces.embed(fused.vector, category, lengths_fixed=True)
        return torch.cat([category[:, None], judged, matched], dim=1)[0], reading, fused

    def embed(self, item: Item) -> Embedding:
        if (known := self._embeddings.get(item)) is None:
            known = self._embeddings[item] = Embedding(TYPES.index(item.type), item.digest, self.forward(item)[0])
        return known

    def pair_terms(self, first: Tensor, second: Tensor) -> Tensor:
        """(first, second, terms) for two stacks of vectors: each fault's logit, then MATCH and COMPATIBILITY."""
        (types, judged, matched), (other_types, other_judged, other_matched) = map(_split, (first, second))
        if not len(first) or not len(second):
            return torch.zeros(len(first), len(second), COMPATIBILITY + 1)
        chunks = judged.split(max(1, _PAIRS_AT_ONCE // len(second)))
        faults = torch.cat([self.judge(chunk[:, None], other_judged) for chunk in chunks])
        cosines = self.model.spaces.cosines(matched, types, other_matched, other_types)
        return torch.cat([faults, torch.stack(self.model.calibration(cosines, types, other_types), dim=2)], dim=2)

    def facet_terms(self, terms: Tensor) -> Tensor:
        """(..., facets): what each adds to the score's logit, from the terms of all of an outfit's pairs."""
        return self.judge.terms(terms[..., :MATCH], self.model.calibration.outfit(terms[..., MATCH]))

    def points(self, terms: Tensor) -> Tensor:
        """The score of each outfit (..., pairs, terms), before anything that makes it unwearable."""
        return self.judge.score(self.facet_terms(terms).sum(dim=-1))

    def score(self, items: Sequence[Item]) -> OutfitScore:
        order = sorted(range(len(items)), key=lambda index: items[index].key)  # so that their order cannot matter
        outfit, couples = [items[index] for index in order], list(itertools.combinations(range(len(items)), 2))
        vectors = self._vectors(outfit)
        table = self.pair_terms(vectors, vectors)
        terms, problems = table[tuple(zip(*couples, strict=True))], self.problems(outfit)

        pairs = []
        for (a, b), own, points in zip(couples, terms.tolist(), self.points(terms[:, None]).tolist(), strict=True):
            clash = bool(rules.clashes([outfit[a].type, outfit[b].type], [outfit[a].digest, outfit[b].digest]))
            low, high = sorted((order[a], order[b]))
            pairs.append(Pair(low, high, points * _UNWEARABLE**clash, own[COMPATIBILITY]))

        base, score = float(self.judge.score(torch.zeros(()))), float(self.points(terms))
        named = [(order[a], order[b]) for a, b in couples]
        reasons = facet_reasons(items, named, terms, self._effects(terms, score - base))
        for problem in problems:
            involved = tuple(
                n for n in range(len(items)) if problem not in self.problems([*items[:n], *items[n + 1 :]])
            )
            reasons.append(
                Reason("shape", involved or tuple(range(len(items))), (_UNWEARABLE - 1) * score, problem.rstrip("."))
            )
            score *= _UNWEARABLE
        return OutfitScore(
            score,
            float(terms[:, COMPATIBILITY].mean()),
            sorted(pairs),
            order[self._weakest(outfit, vectors, table, bool(problems))],
            problems,
            rules.missing([item.type for item in items]),
            base,
            sorted(reasons, key=lambda reason: (reason.effect >= 0, -abs(reason.effect))),
        )

    def fill_blank(self, items: Sequence[Item], candidates: Sequence[Item]) -> Choice:
        outfit = sorted(items, key=lambda item: item.key)
        given = self._vectors(outfit)
        among = self.pair_terms(given, given)[tuple(torch.triu_indices(len(outfit), len(outfit), 1))]
        order = sorted(range(len(candidates)), key=lambda index: candidates[index].key)
        new = self.pair_terms(self._vectors([candidates[index] for index in order]), given)
        points = self.points(torch.cat([among.expand(len(order), -1, -1), new], dim=1))[torch.tensor(order).argsort()]
        already = self.problems(outfit) if len(outfit) > 1 else []
        problems = [self.problems([candidate, *outfit]) for candidate in candidates]
        scores = [own * _UNWEARABLE ** len(found) for own, found in zip(points.tolist(), problems, strict=True)]
        new_problems = [[problem for problem in found if problem not in already] for found in problems]
        return Choice(max(order, key=scores.__getitem__), scores, new_problems)

    def problems(self, items: Sequence[Item]) -> list[str]:
        return rules.problems([item.type for item in items], [item.digest for item in items])

    def _vectors(self, items: Sequence[Item]) -> Tensor:
        return torch.stack([self.embed(item).vector for item in items])

    def _effects(self, terms: Tensor, gained: float) -> list[float]:
        """The facets' terms as points, all at the one rate that makes them add up to what the outfit gained."""
        facets = self.facet_terms(terms).double()
        if abs(total := float(facets.sum())) > 1e-2:
            return (facets * gained / total).tolist()
        rate = float(self.judge.score(torch.tensor(0.05)) - self.judge.score(torch.tensor(-0.05))) / 0.1
        return (facets * rate + (gained - total * rate) / len(facets)).tolist()

    def _weakest(self, items: Sequence[Item], vectors: Tensor, table: Tensor, unwearable: bool) -> int:
        """An item whose removal solves a problem; after that, the one that is most to blame."""
        others, types = 1 - torch.eye(len(items)), torch.tensor([TYPES.index(item.type) for item in items])
        blame = self.judge.blame(_split(vectors)[1], types, table[..., :MATCH].sigmoid() * others[..., None])
        blame -= _MATCH_IN_BLAME * (table[..., MATCH] * others).sum(dim=1) / (len(items) - 1)

        def left(index: int) -> int:
            return len(self.problems([*items[:index], *items[index + 1 :]])) if unwearable and len(items) > 2 else 0

        return min(range(len(items)), key=lambda index: (left(index), -float(blame[index])))


def _split(vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    return vectors[:, 0].long(), vectors[:, 1 : 1 + Judge.size], vectors[:, 1 + Judge.size :]
