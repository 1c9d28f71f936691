"""Many pieces, kept small and ready to search."""

import threading
from collections.abc import Hashable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fashion_demo.items import Item
from fashion_demo.outfits.scoring import Placed, Scorer, Sheaf
from fashion_demo.taxonomy import TYPES

Key = TypeVar("Key", bound=Hashable)


class Hung(NamedTuple):
    placed: Placed
    looks: NDArray[np.float16]  # the whole photo's unit vector
    words: frozenset[str]


class Rail[Key: Hashable]:
    """The pieces of one type, as matrices."""

    def __init__(self, pieces: dict[Key, Hung]) -> None:
        self.keys = list(pieces)
        self.pieces = list(pieces.values())
        self.sheaf = Sheaf.of([piece.placed for piece in self.pieces])
        self.looks = np.stack([piece.looks for piece in self.pieces])


class Rack[Key: Hashable]:
    """Made by `Stylist.rack`. It keeps 11 kB of each piece, under a key of your choice, and not the `Item`."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self._pieces: list[dict[Key, Hung]] = [{} for _ in TYPES]
        self._rails: dict[int, Rail[Key]] = {}
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return sum(map(len, self._pieces))

    def __contains__(self, key: Key) -> bool:
        return any(key in pieces for pieces in self._pieces)

    def add(self, key: Key, item: Item) -> None:
        pooled = item.photo.pooled.float()
        hung = Hung(self.scorer.place(item), (pooled / pooled.norm()).half().numpy(), frozenset(item.words))
        with self._lock:
            self.remove(key)
            self._pieces[hung.placed.type][key] = hung
            self._rails.pop(hung.placed.type, None)

    def remove(self, key: Key) -> None:
        with self._lock:
            for type_, pieces in enumerate(self._pieces):
                if pieces.pop(key, None):
                    self._rails.pop(type_, None)

    def rail(self, type_: int) -> Rail[Key] | None:
        with self._lock:
            if type_ not in self._rails and self._pieces[type_]:
                self._rails[type_] = Rail(self._pieces[type_])
            return self._rails.get(type_)
