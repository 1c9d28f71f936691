"""What to buy: the catalogue's items that unlock the most new looks with what the client owns.

A look is new if its clothes could not be worn as well for the brief before. So a top unlocks a look with each skirt
that it goes with, but shoes only unlock the clothes that had no good shoes.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fashion_demo.styling import suitability
from fashion_demo.styling.briefs import Brief
from fashion_demo.styling.pool import GOOD, Candidate, Completion, Looks, Pool, Rows, shortlist
from fashion_demo.styling.rack import Entry, Rack
from fashion_demo.styling.suggestions import SHORTLISTS
from fashion_demo.styling.suitability import CLOTHES

_OFFERS = 24  # of each type, tried in whole looks
_PARTNERS = 10  # of the client's items, with which the whole catalogue is tried in pairs
_MOST_CLOTHES, _LOOKS_SHOWN = 300, 5
_WORN_WITH = frozendict({"tops": ("bottoms",), "bottoms": ("tops",), "all-body": ("shoes", "outerwear")})
_NEVER = 99  # the misses of clothes that make no good look
_SERVED_AGAIN = 0.5  # the worth of a look for each earlier purchase that unlocked one with the same owned clothes


@dataclass(frozen=True)
class Gap[Offer, Key]:
    piece: Offer  # the catalogue's key
    unlocks: int
    looks: list[Completion[Key]]  # the best few; each adds the client's own items to `piece`


def gaps[Offer: Hashable, Key: Hashable](
    rack: Rack[Key], catalogue: Rack[Offer], count: int, brief: Brief, without: Iterable[str]
) -> list[Gap[Offer, Key]]:
    """Items unlike each other and unlike those owned, with the most new looks first. `without` has digests."""
    groups, types = rack.groups(), (*CLOTHES, *suitability.needs(brief))
    owned = {t: shortlist(rack.scorer, groups[t], brief, SHORTLISTS[t]) if t in groups else [] for t in types}
    digests = [*without, *(digest for group in groups.values() for digest in group.digests.tolist())]
    own = [candidate for listed in owned.values() for candidate in listed]
    offers: list[Candidate[Any]] = []
    for type_, group in catalogue.groups().items():
        if type_ in types:
            partners = [c.entry.embedding for other in _WORN_WITH.get(type_, CLOTHES) for c in owned.get(other, ())]
            partners = partners[:: max(1, len(partners) // _PARTNERS)][:_PARTNERS]
            listed = shortlist(rack.scorer, group, brief, _OFFERS, partners, digests)
            offers += [candidate for candidate in listed if not candidate.misses]
    pool = Pool[Any](rack.scorer, [*own, *offers], brief)
    unlocked = _unlocked(pool, len(own))

    found: list[Gap[Offer, Key]] = []
    had, served = {_style(candidate.entry) for candidate in own}, Counter[tuple[int, ...]]()

    def partners_of(row: int) -> list[tuple[int, ...]]:
        return [tuple(other for other in look if other != row) for look in unlocked[row][:, :2].tolist()]

    def worth(row: int) -> tuple[bool, float]:
        looks = sum(_SERVED_AGAIN ** served[clothes] for clothes in partners_of(row))
        merit = pool.merits(best := unlocked[row][:_LOOKS_SHOWN], pool.scores(best)).mean()
        return _style(pool.candidates[row].entry) not in had, looks * max(float(merit), 1)

    while unlocked and len(found) < count:
        row = max(unlocked, key=worth)
        served.update(partners_of(row))
        had.add(_style(entry := pool.candidates[row].entry))
        looks = unlocked.pop(row)
        found.append(Gap(entry.key, len(looks), pool.completions(looks[:_LOOKS_SHOWN], row)))
    return sorted(found, key=lambda gap: -gap.unlocks)


def _unlocked(pool: Pool[Any], owned: int) -> dict[int, Looks]:
    """The new looks of each row from `owned` on, best first."""
    types = (*CLOTHES, *pool.needs)
    own = {type_: rows[rows < owned] for type_, rows in zip(types, map(pool.rows, types), strict=True)}
    offered = {type_: np.setdiff1d(pool.rows(type_), own[type_]) for type_ in types}

    def finished(looks: Looks, but: str = "") -> tuple[Looks, np.ndarray]:
        """With the client's best shoes and coat, and by how much each then misses the brief."""
        for type_ in pool.needs:
            looks = looks if type_ == but else pool.with_best(looks, own[type_])
        return looks, np.where((pool.scores(looks) >= GOOD) & pool.has_pair(looks), pool.misses(looks), _NEVER)

    clothes = pool.promising(pool.clothes(own), len(pool.digests) ** 2)
    misses_now = finished(clothes)[1]
    least = min(misses_now.min(initial=_NEVER), _NEVER - 1)
    nothing: Rows = np.empty(0, int)
    found = []
    for type_ in CLOTHES:
        others = {"all-body": nothing} if type_ != "all-body" else {"tops": nothing}
        looks, misses = finished(pool.promising(pool.clothes(own | others | {type_: offered[type_]}), 10_000))
        found.append(looks[misses <= least])
    wanting = np.flatnonzero(misses_now > 0)[:_MOST_CLOTHES]
    for type_ in pool.needs:
        tried = np.repeat(wanting, len(offered[type_]))
        looks, misses = finished(np.column_stack([clothes[tried], np.tile(offered[type_], len(wanting))]), type_)
        found.append(looks[(misses <= least) & (misses < misses_now[tried])])

    looks = np.vstack(found)
    looks = looks[np.argsort(-pool.merits(looks, pool.scores(looks)), kind="stable")]
    bought = looks.max(axis=1)
    return {row: looks[bought == row] for row in np.unique(bought).tolist()}


def _style(entry: Entry[Any]) -> tuple[int, str, str, int]:
    return entry.embedding.type, entry.colour, entry.pattern, entry.formality
