"""Better swaps for a piece, and whole outfits around locked ones."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from fashion_demo.outfits.rack import Key, Rack
from fashion_demo.outfits.scoring import Placed
from fashion_demo.taxonomy import TYPES

_CLOTHES = (("tops", "bottoms"), ("all-body",))
_ALWAYS = ("shoes", "bags")
_EXTRAS = ("outerwear", "jewellery")  # added where they match at least as well as the rest does
# What each earlier use costs a piece, in standard deviations of its match. Without it, one bag wins everywhere.
_REUSE_COST = 1.0


@dataclass(frozen=True)
class Swap(Generic[Key]):
    piece: Key
    score: float  # of the outfit after the swap
    gain: float


@dataclass(frozen=True)
class Completion(Generic[Key]):
    added: list[Key]
    score: float


def swaps(outfit: Sequence[Placed], index: int, rack: Rack[Key], count: int) -> list[Swap[Key]]:
    """Pieces of the same type that raise the score, best first."""
    scorer, type_, rest = rack.scorer, outfit[index].type, [*outfit[:index], *outfit[index + 1 :]]
    if (rail := rack.rail(type_)) is None:
        return []
    fits = scorer.fits(rail.sheaf, rest).sum(axis=1)
    before, photos = scorer.points(outfit), {piece.photo for piece in outfit}
    found: list[Swap[Key]] = []
    for row in np.argsort(-fits):
        piece = rail.pieces[row].placed
        if piece.photo not in photos:
            photos.add(piece.photo)
            if len(found) == count or (score := scorer.points([*rest, piece])) <= before:
                break
            found.append(Swap(rail.keys[row], score, score - before))
    return found


def complete(locked: Sequence[Placed], rack: Rack[Key], count: int) -> list[Completion[Key]]:
    """Different outfits that hold the locked pieces, best first."""
    dresser = _Dresser(locked, rack)
    plans = _plans({TYPES[piece.type] for piece in locked}, rack)
    found: dict[frozenset[str], Completion[Key]] = {}
    for _ in range(4 * count if plans else 0):
        outfit = max((dresser.dress(plan) for plan in plans), key=dresser.merit)
        pieces = [*locked, *outfit.values()]
        dresser.uses.update(piece.photo for piece in outfit.values())
        if outfit and len(pieces) > 1:
            completion = Completion(list(outfit), rack.scorer.points(pieces))
            found.setdefault(frozenset(piece.photo for piece in pieces), completion)
        if len(found) == count:
            break
    return sorted(found.values(), key=lambda completion: -completion.score)


def _plans(worn: set[str], rack: Rack[Key]) -> list[list[str]]:
    """The types to add, for each way of clothing the body that the locked pieces and the rack allow."""
    stocked = {name for type_, name in enumerate(TYPES) if rack.rail(type_)}
    ways = _CLOTHES[1:] if "all-body" in worn else _CLOTHES[:1] if worn & set(_CLOTHES[0]) else _CLOTHES
    return [
        [name for name in (*clothes, *_ALWAYS, *_EXTRAS) if name in stocked - worn]
        for clothes in ways
        if set(clothes) <= worn | stocked
    ]


class _Dresser(Generic[Key]):
    def __init__(self, locked: Sequence[Placed], rack: Rack[Key]) -> None:
        self.locked = list(locked)
        self.rack = rack
        self.uses: Counter[str] = Counter()

    def dress(self, plan: list[str]) -> dict[Key, Placed]:
        """Fill the plan's places in turn, then think again about each, now that the rest is known."""
        chosen: dict[str, tuple[Key, Placed]] = {}
        fits: list[float] = []
        needed = [name for name in plan if name not in _EXTRAS]
        for name in (*needed, *plan):
            chosen.pop(name, None)
            best = self._best(TYPES.index(name), [*self.locked, *(piece for _, piece in chosen.values())])
            if best and (name not in _EXTRAS or best[2] >= min(fits[-len(needed) :], default=0)):
                chosen[name] = best[:2]
                fits.append(best[2])
        return dict(chosen[name] for name in plan if name in chosen)

    def merit(self, outfit: dict[Key, Placed]) -> float:
        pieces = [*self.locked, *outfit.values()]
        clothes = [piece for piece in outfit.values() if TYPES[piece.type] not in (*_ALWAYS, *_EXTRAS)]
        score = self.rack.scorer.points(pieces) if len(pieces) > 1 else 0
        return score - 25 * max((self.uses[piece.photo] for piece in clothes), default=0)

    def _best(self, type_: int, others: list[Placed]) -> tuple[Key, Placed, float] | None:
        scorer, rail = self.rack.scorer, self.rack.rail(type_)
        if rail is None:
            return None
        fits = np.zeros(len(rail.keys))
        if others:
            spread = np.linalg.norm(scorer.scale.spread[type_, [other.type for other in others]])
            fits = scorer.fits(rail.sheaf, others).sum(axis=1) / max(spread, 1e-6)
        worn, best = {other.photo for other in others}, None
        for row in np.argsort(-fits, kind="stable"):
            if best and fits[row] <= best[2]:
                break
            piece = rail.pieces[row].placed
            fit = float(fits[row]) - _REUSE_COST * self.uses[piece.photo]
            if piece.photo not in worn and (best is None or fit > best[2]):
                best = rail.keys[row], piece, fit
        return best
