"""A shortlist of items with the terms of all their pairs, so that many thousands of looks can be scored at once.

A batch of looks is an integer array (looks, places) of the pool's rows, with `EMPTY` where a place is not filled.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fashion_demo.styling import suitability
from fashion_demo.styling.briefs import Brief
from fashion_demo.styling.rack import Entry, Group
from fashion_demo.taxonomy import FAULTS, TYPES
lazy from fashion_demo.outfits.scoring import Embedding, Scorer

type Looks = np.ndarray
type Rows = np.ndarray

EMPTY = -1
GOOD = 70  # the score of a look that is fit to wear

_HOPELESS = 55  # adding items does not mend a look that scores less
_MISS_COST = 30  # points, for each step by which a look misses the brief
_RISK_COST = 80  # for each fault to expect; a search for the top score finds the pairs that are overrated
_SAME_COLOUR_COST = 1  # for each better item of its colour, so that a shortlist is not all black
_SURE = 0.15  # the most doubt about an item that a look could do without
_PAIRS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Completion[Key]:
    added: list[Key]
    score: float
    good: bool = True  # it is fit to wear, whole, and suits the brief


class Candidate[Key: Hashable](NamedTuple):
    entry: Entry[Key]
    misses: int
    doubt: float
    cost: float

    @property
    def is_sure(self) -> bool:
        return not self.misses and self.doubt < _SURE


def shortlist[Key: Hashable](
    scorer: Scorer,
    group: Group[Key],
    brief: Brief,
    size: int,
    partners: Sequence[Embedding] = (),
    without: Iterable[str] = (),
    costs: Mapping[str, float] = frozendict(),
) -> list[Candidate[Key]]:
    """The group's items that suit the brief (or miss it least) and go best with `partners`.

    `without` and `costs` name items by their digests.
    """
    fit, allowed = suitability.fit(group, brief), group.other_than(without)
    if not allowed.any():
        return []
    rows = np.flatnonzero(allowed & (fit.misses == fit.misses[allowed].min()))
    if len(rows) > size:
        merits = -fit.costs[rows] - np.array([costs.get(digest, 0) for digest in group.digests[rows].tolist()])
        if partners:
            others, step = stacked(partners), _PAIRS_AT_ONCE // len(partners)
            pairs = (
                scorer.pair_terms(part, others)[:, :, None] for part in group.vectors[torch.as_tensor(rows)].split(step)
            )
            merits += torch.cat([scorer.points(terms).mean(dim=1) for terms in pairs]).numpy()
        order = np.argsort(-merits, kind="stable")
        rows, merits = rows[order], merits[order]
        for colour in np.unique(group.colour[rows]):
            same = group.colour[rows] == colour
            merits[same] -= _SAME_COLOUR_COST * np.arange(same.sum())
        rows = rows[np.argsort(-merits, kind="stable")[:size]]
    return [Candidate(group.entries[row], fit.misses[row], fit.doubts[row], fit.costs[row]) for row in rows]


def stacked(embeddings: Iterable[Embedding]) -> Tensor:
    return torch.stack([embedding.vector for embedding in embeddings])


class Pool[Key: Hashable]:
    """The locked items are in every look, and are not listed in it. A look has at most one candidate of each type."""

    def __init__(
        self, scorer: Scorer, candidates: Sequence[Candidate[Key]], brief: Brief, locked: Sequence[Embedding] = ()
    ) -> None:
        self.scorer, self.candidates = scorer, candidates
        embeddings = [*(candidate.entry.embedding for candidate in candidates), *locked]
        self.worn = {TYPES[embedding.type] for embedding in locked}
        self.needs = [type_ for type_ in suitability.needs(brief) if type_ not in self.worn]
        self._locked = np.arange(len(candidates), len(embeddings))
        self._terms = self._pair_terms(embeddings)
        risks = self._terms[..., : len(FAULTS)].sigmoid().sum(dim=-1).tril(-1).numpy()
        self._risks = np.pad(risks + risks.T, (0, 1))  # the faults to expect of each pair
        # Each has a last value for `EMPTY` to index.
        self.digests = np.array([*(candidate.entry.embedding.digest for candidate in candidates), ""])
        self.types = np.array([*(TYPES[candidate.entry.embedding.type] for candidate in candidates), ""])
        self.costs = np.array([*(candidate.cost for candidate in candidates), 0])
        self._needed = np.isin(self.types, self.needs)
        self._misses = np.array([*(candidate.misses for candidate in candidates), 0])
        self._contents = np.unique(self.digests, return_inverse=True)[1]

    def rows(self, type_: str) -> Rows:
        return np.flatnonzero(self.types == type_)

    def scores(self, looks: Looks) -> np.ndarray:
        """Each look's score. Less than a pair has nothing wrong with it yet, and scores 100."""
        whole = self._with_locked(looks)
        whole, sizes = -np.sort(-whole, axis=1), (whole != EMPTY).sum(axis=1)
        scores = np.full(len(looks), 100.0)
        for size in np.unique(sizes[sizes > 1]):
            first, second = np.triu_indices(size, 1)
            same = np.flatnonzero(sizes == size)
            for part in np.array_split(same, 1 + len(same) * len(first) // _PAIRS_AT_ONCE):
                pairs = whole[part][:, first] * len(self._terms) + whole[part][:, second]
                terms = self._terms.flatten(0, 1).index_select(0, torch.from_numpy(pairs.ravel()))
                scores[part] = self.scorer.points(terms.unflatten(0, pairs.shape)).numpy()
        return scores

    def misses(self, looks: Looks) -> np.ndarray:
        """By how many steps each look misses the brief. Having no shoes, or no coat in the cold, is two."""
        return self._misses[looks].sum(axis=1) + 2 * (len(self.needs) - self._needed[looks].sum(axis=1))

    def merits(self, looks: Looks, scores: np.ndarray) -> np.ndarray:
        """What ranks looks: the score, less the distance from the brief and the risk in the most doubtful pair."""
        whole = self._with_locked(looks)
        risks = self._risks[whole[:, :, None], looks[:, None]].max(axis=(1, 2), initial=0)
        return scores - self.costs[looks].sum(axis=1) - _MISS_COST * self.misses(looks) - _RISK_COST * risks

    def nearest_good(self, looks: Looks, scores: np.ndarray) -> np.ndarray:
        """Which looks are fit to wear and, among those, miss the brief least."""
        wearable, misses = (scores >= GOOD) & self.has_pair(looks), self.misses(looks)
        return wearable & (misses == misses[wearable].min(initial=misses.max(initial=0)))

    def has_pair(self, looks: Looks) -> np.ndarray:
        return (looks != EMPTY).sum(axis=1) + len(self._locked) > 1

    def clothes(self, choices: Mapping[str, Rows] | None = None) -> Looks:
        """Every way to clothe the body, in two places, from the whole pool or from those rows of each type."""
        found = [np.empty((0, 2), int)]
        for way in suitability.ways_to_dress(self.worn):
            looks = np.empty((1, 0), int)
            for type_ in (type_ for type_ in way if type_ not in self.worn):
                looks = self.extended(looks, self.rows(type_) if choices is None else choices[type_])
            found.append(np.pad(looks, ((0, 0), (0, 2 - looks.shape[1])), constant_values=EMPTY))
        return np.vstack(found)

    def promising(self, looks: Looks, most: int) -> Looks:
        """The best of those that adding to could make good, or just the best few if there are none."""
        scores = self.scores(looks)
        order = np.argsort(-self.merits(looks, scores), kind="stable")
        hopeful = order[scores[order] >= _HOPELESS]
        return looks[hopeful[:most] if len(hopeful) else order[:50]]

    def extended(self, looks: Looks, rows: Rows) -> Looks:
        """Each look with each of those rows, in a new place."""
        grown = np.column_stack([np.repeat(looks, len(rows), axis=0), np.tile(rows, len(looks))])
        return grown[~self._repeats(grown)]

    def with_best(self, looks: Looks, rows: Rows, costs: np.ndarray | float = 0) -> Looks:
        """Each look with the row that does most for it, in a new place. `costs` has a value for each of `rows`."""
        if not len(rows):
            return np.column_stack([looks, np.full(len(looks), EMPTY)])
        grown = np.column_stack([np.repeat(looks, len(rows), axis=0), np.tile(rows, len(looks))])
        grown[self._repeats(grown), -1] = EMPTY
        scores = self.scores(grown)
        merits = (self.merits(grown, scores) - 100 * (scores < GOOD)).reshape(len(looks), len(rows)) - costs
        return grown[np.arange(len(looks)) * len(rows) + merits.argmax(axis=1)]

    def completions(self, looks: Iterable[Rows], unlisted: int = EMPTY) -> list[Completion[Key]]:
        """The best for the brief first, going by their scores, clothes, shoes and needed coats."""
        counted = self._needed | np.isin(self.types, suitability.CLOTHES)
        found = [(self._completion(look, unlisted), (self.costs * counted)[look].sum()) for look in looks]
        return [own for own, _ in sorted(found, key=lambda pair: pair[1] - pair[0].score)]

    def _completion(self, look: Rows, unlisted: int) -> Completion[Key]:
        score = float(self.scores(look[None])[0])
        keys = [self.candidates[row].entry.key for row in look if row not in (EMPTY, unlisted)]
        return Completion(keys, score, bool(score >= GOOD and self.misses(look[None])[0] == 0))

    def _with_locked(self, looks: Looks) -> Looks:
        return np.hstack([np.broadcast_to(self._locked, (len(looks), len(self._locked))), looks])

    def _repeats(self, looks: Looks) -> np.ndarray:
        """Whether the last item is in the look already, as it can be when one photo was added under two types."""
        contents = self._contents[looks]
        return (contents[:, :-1] == contents[:, -1:]).any(axis=1)

    def _pair_terms(self, embeddings: Sequence[Embedding]) -> Tensor:
        """(rows, rows, terms), filled below the diagonal, and only for pairs that can be in one look."""
        if not embeddings:
            return torch.empty(0, 0, 0)
        vectors, types = stacked(embeddings), [embedding.type for embedding in embeddings]
        edges = [0, *(row for row in range(1, len(self.candidates)) if types[row] != types[row - 1])]
        edges += range(len(self.candidates), len(types) + 1)
        size = self.scorer.pair_terms(vectors[:1], vectors[:1]).shape[-1]
        terms = torch.zeros(len(types), len(types), size)
        for start, end in pairwise(edges):
            if 0 < start < end:
                terms[start:end, :start] = self.scorer.pair_terms(vectors[start:end], vectors[:start])
        return terms
