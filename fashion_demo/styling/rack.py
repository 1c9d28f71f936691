"""Many items, kept small and ready to search."""

import re
import threading
import unicodedata
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import numpy as np
import torch
from torch import Tensor

from fashion_demo.taxonomy import COLOURS, TYPES
lazy from fashion_demo.items import Item
lazy from fashion_demo.outfits.scoring import Embedding, Scorer

_DEPARTMENTS = re.compile(r"\b(women(s|swear)?|ladies)\b"), re.compile(r"\bmen(s|swear)?\b")


@dataclass(frozen=True, eq=False)
class Entry[Key: Hashable]:
    """What a rack keeps of an item."""

    key: Key
    embedding: Embedding
    pooled: Tensor  # the photo's unit vector, in the space of texts
    description: str  # as `plain` gives it, like the names
    names: tuple[str, ...]
    colour: str
    pattern: str
    formality: int
    warmth: int
    level_chances: np.ndarray  # of each formality and each warmth


class Group[Key: Hashable]:
    """A rack's items of one type, as arrays. Sorted by content, so no result depends on the order of adding."""

    def __init__(self, type_: str, entries: Iterable[Entry[Key]]) -> None:
        self.type = type_
        self.entries = sorted(entries, key=lambda entry: entry.embedding.digest)
        self.digests = np.array([entry.embedding.digest for entry in self.entries])
        self.colour = np.array([COLOURS.index(entry.colour) for entry in self.entries])
        self.formality = np.array([entry.formality for entry in self.entries])
        self.warmth = np.array([entry.warmth for entry in self.entries])
        self.level_chances = np.array([entry.level_chances for entry in self.entries])

    @cached_property
    def vectors(self) -> Tensor:
        return torch.stack([entry.embedding.vector for entry in self.entries])

    @cached_property
    def pooled(self) -> Tensor:
        return torch.stack([entry.pooled for entry in self.entries])

    @cached_property
    def departments(self) -> np.ndarray:
        """(items, 2): 1 where a description says that it is for women, and for men."""
        return np.array([[bool(words.search(own.description)) for words in _DEPARTMENTS] for own in self.entries], int)

    def other_than(self, digests: Iterable[str]) -> np.ndarray:
        """Which rows are none of those items, counting copies of one item once."""
        first = np.r_[True, self.digests[1:] != self.digests[:-1]]
        return first & ~np.isin(self.digests, list(digests))


class Rack[Key: Hashable]:
    """Made by `Stylist.rack`. It keeps a few kB of each item, under a key of your choice, and not the `Item`."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer
        self._entries: dict[str, dict[Key, Entry[Key]]] = {type_: {} for type_ in TYPES}
        self._groups: dict[str, Group[Key]] = {}
        self._lock = threading.RLock()

    def __len__(self) -> int:
        return sum(map(len, self._entries.values()))

    def __contains__(self, key: Key) -> bool:
        return self.get(key) is not None

    def get(self, key: Key) -> Entry[Key] | None:
        with self._lock:
            return next((entries[key] for entries in self._entries.values() if key in entries), None)

    def add(self, key: Key, item: Item, names: Iterable[str] = ()) -> None:
        """Search finds the item by `names`, by its file's name, and by its key if that is text."""
        traits, pooled = item.traits, torch.nn.functional.normalize(item.features.pooled.float(), dim=0).half()
        called = {plain(name) for name in (key, item.name, PurePath(item.name).stem, *names) if isinstance(name, str)}
        embedding, description = self.scorer.embed(item), plain(item.description or "")
        levels = traits.formality, traits.warmth, item.level_chances.detach().numpy()
        self.put(Entry(key, embedding, pooled, description, tuple(called), traits.colour, traits.pattern, *levels))

    def put(self, entry: Entry[Key]) -> None:
        """Add what `get` gave, from any rack of the same stylist."""
        type_ = TYPES[entry.embedding.type]
        with self._lock:
            self.remove(entry.key)
            self._entries[type_][entry.key] = entry
            self._groups.pop(type_, None)

    def remove(self, key: Key) -> None:
        with self._lock:
            for type_, entries in self._entries.items():
                if entries.pop(key, None):
                    self._groups.pop(type_, None)

    def groups(self) -> dict[str, Group[Key]]:
        """The items of each stocked type as they are now. Later changes to the rack leave the result alone."""
        with self._lock:
            for type_, entries in self._entries.items():
                if entries and type_ not in self._groups:
                    self._groups[type_] = Group(type_, entries.values())
            return {type_: self._groups[type_] for type_ in TYPES if type_ in self._groups}


def plain(text: str) -> str:
    """Lower-case words without accents or punctuation, one space apart."""
    bare = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+", bare))
