"""Better swaps for an item, and whole looks around locked ones."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from fashion_demo.outfits import rules
from fashion_demo.styling import suitability
from fashion_demo.styling.briefs import ANYTHING, Brief
from fashion_demo.styling.pool import EMPTY, GOOD, Completion, Looks, Pool, Rows, shortlist, stacked
from fashion_demo.styling.rack import Rack
from fashion_demo.styling.suitability import CLOTHES
from fashion_demo.taxonomy import TYPES
lazy from fashion_demo.outfits.scoring import Embedding

# How many items of each type are tried together.
SHORTLISTS = frozendict(
    {"tops": 40, "bottoms": 32, "all-body": 24, "shoes": 20, "outerwear": 16, "bags": 12, "jewellery": 8}
)
# In points, what each earlier use costs an item. Without it, one pair of jeans would be in every look.
_REUSE = frozendict({"tops": 3, "bottoms": 2, "all-body": 5})
_OTHER_REUSE = 1
_SAME_CLOTHES = 100
_BAG_MAY_COST = 2  # a bag finishes a look, even if it takes a little from the score
_FOR_VARIETY = 10  # points that an accessory may cost, where the looks would otherwise run out
_MOST_CLOTHES, _FIRST_TRY, _SWAPS_AT_ONCE = 500, 24, 1000


@dataclass(frozen=True)
class Swap[Key]:
    piece: Key
    score: float  # of the outfit after the swap
    gain: float


def swaps[Key: Hashable](
    outfit: Sequence[Embedding],
    index: int,
    rack: Rack[Key],
    count: int,
    brief: Brief = ANYTHING,
    before: float | None = None,
    must_go: bool = False,
) -> list[Swap[Key]]:
    """Items of the same type that suit the brief and raise the score from `before`, best first.

    With `must_go`, for an item that does not suit the brief, any that leaves the outfit fit to wear will also do.
    """
    scorer, rest = rack.scorer, [*outfit[:index], *outfit[index + 1 :]]
    group = rack.groups().get(TYPES[outfit[index].type])
    if group is None or rules.problems([*(TYPES[e.type] for e in rest), group.type], [*(e.digest for e in rest), ""]):
        return []
    fit = suitability.fit(group, brief)
    rows = np.flatnonzero(group.other_than(embedding.digest for embedding in outfit) & (fit.misses == 0))
    if not len(rows):
        return []
    others = stacked(rest)
    kept = scorer.pair_terms(others, others)[*torch.triu_indices(len(rest), len(rest), 1)]

    def scored(vectors: torch.Tensor) -> torch.Tensor:
        return scorer.points(torch.cat([scorer.pair_terms(vectors, others), kept.expand(len(vectors), -1, -1)], dim=1))

    scores = torch.cat([scored(part) for part in group.vectors[torch.as_tensor(rows)].split(_SWAPS_AT_ONCE)]).numpy()
    before = float(scored(outfit[index].vector[None])) if before is None else before
    better = np.flatnonzero((scores > before) | (must_go & (scores >= GOOD)))
    merits = scores[better] - fit.costs[rows[better]]
    best = better[np.argsort(-merits, kind="stable")[:count]]
    found = [Swap(group.entries[rows[n]].key, float(scores[n]), float(scores[n]) - before) for n in best]
    return sorted(found, key=lambda swap: -swap.score)


def complete[Key: Hashable](
    locked: Sequence[Embedding],
    rack: Rack[Key],
    count: int,
    brief: Brief = ANYTHING,
    seen: Iterable[Iterable[Key]] = (),
) -> list[Completion[Key]]:
    """Good looks that hold the locked items and differ from each other and from those `seen`, best first.

    If no look is good and none was seen, the least bad ones.
    """
    history = _History()
    for keys in seen:
        history.add(entry.embedding for entry in map(rack.get, keys) if entry)
    worn, digests = {TYPES[embedding.type] for embedding in locked}, [embedding.digest for embedding in locked]
    wanted = {*SHORTLISTS.keys() - CLOTHES, *(type_ for way in suitability.ways_to_dress(worn) for type_ in way)} - worn
    candidates = [
        candidate
        for type_, group in rack.groups().items()
        if type_ in wanted
        for candidate in shortlist(rack.scorer, group, brief, SHORTLISTS[type_], locked, digests, history.costs)
    ]
    pool = Pool(rack.scorer, candidates, brief, locked)
    looks = essentials(pool, _MOST_CLOTHES)
    scores = pool.scores(looks)
    if (good := pool.nearest_good(looks, scores)).any() or history.looks:
        looks, scores = looks[good], scores[good]
    merits = pool.merits(looks, scores)
    found = _varied(pool, looks, merits, history, count, brief)
    # Around a locked dress there is little but the accessories to vary, so the second best of those get a turn.
    found += _varied(pool, looks, merits, history, count - len(found), brief, _FOR_VARIETY)
    return pool.completions(found)


def essentials[Key: Hashable](pool: Pool[Key], most_clothes: int) -> Looks:
    """The promising clothes, each with every pair of shoes, and with the best coat if the brief needs one."""
    looks = pool.promising(pool.clothes(), most_clothes)
    if len(shoes := pool.rows("shoes")):
        looks = pool.extended(looks, shoes)
    if "outerwear" in pool.needs:
        looks = pool.with_best(pool.promising(looks, 3 * most_clothes), pool.rows("outerwear"))
    return looks


class _History:
    """The looks shown so far, by the digests of the items that were added."""

    def __init__(self) -> None:
        self.looks: list[tuple[frozenset[str], frozenset[str]]] = []  # each one's clothes, and all its items
        self.costs = Counter[str]()

    def add(self, embeddings: Iterable[Embedding]) -> None:
        types = {embedding.digest: TYPES[embedding.type] for embedding in embeddings}
        self.looks.append((frozenset(digest for digest in types if types[digest] in CLOTHES), frozenset(types)))
        self.costs.update({digest: _REUSE.get(type_, _OTHER_REUSE) for digest, type_ in types.items()})

    def is_new(self, clothes: frozenset[str], items: frozenset[str]) -> bool:
        """Other clothes make another look; the same clothes need two other items, or all of them."""
        return all(clothes != old or len(items - shown) >= min(2, len(items)) for old, shown in self.looks)


def _varied[Key: Hashable](
    pool: Pool[Key], looks: Looks, merits: np.ndarray, history: _History, count: int, brief: Brief, leeway: int = 0
) -> list[Rows]:
    """Takes the best new look again and again, charging each time for the items already used."""
    found: list[Rows] = []
    left, tries = np.arange(len(looks)), _FIRST_TRY
    while len(found) < count and len(left):
        reuse = np.array([history.costs[digest] for digest in pool.digests.tolist()])
        costs = reuse[looks[left]].sum(axis=1) + _SAME_CLOTHES * _shown_clothes(pool, looks[left], history)
        best = np.argsort(costs - merits[left], kind="stable")[:tries]
        spent = 0
        for look in _with_extras(pool, looks[left[best]], reuse * (1 + leeway), brief, leeway):
            rows = look[look != EMPTY]
            clothes, items = frozenset(pool.digests[look[:2]].tolist()) - {""}, frozenset(pool.digests[rows].tolist())
            if len(rows) and pool.has_pair(look[None])[0] and history.is_new(clothes, items):
                found.append(look)
                history.add(pool.candidates[row].entry.embedding for row in rows)
                break
            spent += 1
        left, tries = np.delete(left, best[:spent]), 2 * tries if spent == tries else _FIRST_TRY
    return found


def _shown_clothes[Key: Hashable](pool: Pool[Key], looks: Looks, history: _History) -> np.ndarray:
    rows = {digest: row for row, digest in enumerate(pool.digests[:-1].tolist())}
    shown = np.zeros((len(pool.digests), len(pool.digests)), bool)
    for clothes, _ in history.looks:
        if clothes and all(digest in rows for digest in clothes):
            first, second, *_ = *map(rows.__getitem__, clothes), EMPTY
            shown[first, second] = shown[second, first] = True
    return shown[looks[:, 0], looks[:, 1]]


def _with_extras[Key: Hashable](pool: Pool[Key], looks: Looks, reuse: np.ndarray, brief: Brief, leeway: int) -> Looks:
    """Adds a jacket, a bag and jewellery, each only where one surely suits the brief and costs at most `leeway`."""
    for type_ in ("outerwear", "bags", "jewellery"):
        rows = np.array([row for row in pool.rows(type_) if pool.candidates[row].is_sure], int)
        if type_ in pool.needs or (type_ == "outerwear" and brief.warmth in (1, 2)) or not len(rows):
            continue
        before, looks = pool.scores(looks), pool.with_best(looks, rows, reuse[rows])
        after = pool.scores(looks)
        allowance = leeway + (_BAG_MAY_COST if type_ == "bags" else 0)
        harmed = (after < before - allowance) | ((after < GOOD) & (before >= GOOD))
        looks[harmed & pool.has_pair(looks[:, :-1]), -1] = EMPTY
    return looks
