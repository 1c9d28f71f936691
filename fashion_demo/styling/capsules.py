"""A capsule: the fewest items that make so many good looks, each with different clothes."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from fashion_demo.styling import suitability
from fashion_demo.styling.briefs import Brief
from fashion_demo.styling.pool import EMPTY, Completion, Looks, Pool, shortlist
from fashion_demo.styling.rack import Rack
from fashion_demo.styling.suggestions import SHORTLISTS

MAX_LOOKS = 30

_MOST_CLOTHES, _MOST_TRIED, _STARTS = 400, 3000, 12
_ITEM_COST = 6  # one more item to pack is worth it if the looks average this many points more


@dataclass(frozen=True)
class Capsule[Key]:
    pieces: list[Key]  # the packing list: clothes, then shoes and coats
    looks: list[Completion[Key]]


def capsule[Key: Hashable](rack: Rack[Key], count: int, brief: Brief) -> Capsule[Key]:
    """Grows a capsule from each of several good looks, and keeps the smallest and best."""
    groups, types = rack.groups(), (*suitability.CLOTHES, *suitability.needs(brief))
    shortlists = (shortlist(rack.scorer, groups[t], brief, SHORTLISTS[t]) for t in types if t in groups)
    pool = Pool(rack.scorer, [candidate for listed in shortlists for candidate in listed], brief)
    looks = pool.promising(pool.clothes(), _MOST_CLOTHES)
    for rows in filter(len, map(pool.rows, pool.needs)):
        looks = pool.extended(pool.promising(looks, _MOST_TRIED // 2), rows)
    scores = pool.scores(looks)
    good = pool.nearest_good(looks, scores)
    looks, merits = looks[good], pool.merits(looks, scores)[good]
    if not len(looks):
        return Capsule([], [])

    order = np.argsort(-merits, kind="stable")
    clothes = np.unique(looks[order, 0] * len(pool.digests) + looks[order, 1], return_inverse=True)[1]
    firsts = np.sort(np.unique(clothes, return_index=True)[1])  # the best look of each set of clothes
    kept = np.union1d(firsts, np.arange(min(len(order), _MOST_TRIED)))
    looks, merits, clothes = looks[order[kept]], merits[order[kept]], clothes[kept]

    def worth(chosen: np.ndarray) -> float:
        return float(merits[chosen].mean() - _ITEM_COST * len(set(looks[chosen].flat) - {EMPTY}))

    count, starts = min(count, len(firsts)), np.searchsorted(kept, firsts[:_STARTS])
    chosen = looks[max((_grown(looks, merits, clothes, int(start), count) for start in starts), key=worth)]
    rows = np.unique(chosen[chosen != EMPTY])
    return Capsule([pool.candidates[row].entry.key for row in rows], pool.completions(chosen))


def _grown(looks: Looks, merits: np.ndarray, clothes: np.ndarray, start: int, count: int) -> np.ndarray:
    """The indices of `count` looks, got by packing whichever item makes the most new ones. `looks` is best first."""
    packed = np.zeros(looks.max() + 2, bool)
    packed[[*looks[start], EMPTY]] = True
    weights = 1 + (merits - merits.max()).clip(-45) / 50
    while True:
        absent = ~packed[looks]
        wanting = absent.sum(axis=1)
        whole = np.flatnonzero(wanting == 0)
        made = np.sort(whole[np.unique(clothes[whole], return_index=True)[1]])
        if len(made) >= count:
            return made[:count]
        new = np.flatnonzero(~np.isin(clothes, clothes[made]))
        near = new[wanting[new] == 1]
        if len(near):
            items = looks[near][absent[near]]
            once = np.unique(items * (clothes.max() + 1) + clothes[near], return_index=True)[1]
            packed[np.bincount(items[once], weights[near[once]]).argmax()] = True
        else:
            packed[looks[new[wanting[new].argmin()]]] = True
