"""Finding items by id, file name or words, or by a similar item. Her own words come before what the photos show."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from fashion_demo.styling.rack import Entry, Rack, plain

# In cosines. A photo is near if it passes the floor and is not far behind the nearest one.
_TEXT_FLOOR, _TEXT_LAG = 0.046, 0.04
_PHOTO_FLOOR, _PHOTO_LAG = 0.6, 0.25
_WORD_BONUS = 0.04  # times the share of the query's words in the description; a good photo match leads by as much
_NO_MATCH, _PART_OF_NAME, _ALL_WORDS, _DESCRIPTION, _NAME = range(5)


@dataclass(frozen=True)
class SearchPage[Key]:
    keys: list[Key]
    total: int  # on all the pages; 0 when nothing is near
    page: int  # from 1
    pages: int


class Ranking[Key](NamedTuple):
    keys: list[Key]  # all of them, nearest first
    near: int  # how many of the first are near

    def page(self, number: int, size: int) -> SearchPage[Key]:
        """Past the end, the last page."""
        pages = math.ceil(self.near / size)
        number = max(1, min(number, pages))
        return SearchPage(self.keys[: self.near][(number - 1) * size : number * size], self.near, number, pages)


def rank[Key: Hashable](rack: Rack[Key], vector: Tensor, text: str | None, type_: str | None = None) -> Ranking[Key]:
    """`vector` is that of the `text`, or else of a photo."""
    groups = [group for group in rack.groups().values() if type_ in (None, group.type)]
    if not (entries := [entry for group in groups for entry in group.entries]):
        return Ranking([], 0)
    direction = torch.nn.functional.normalize(vector.float(), dim=0)
    closeness = torch.cat([group.pooled.float() @ direction for group in groups]).numpy()
    matches = np.zeros(len(entries), int)
    if query := plain(text or ""):
        words = set(query.split())
        shares = np.array([len(words.intersection(entry.description.split())) for entry in entries]) / len(words)
        matches = np.array([_match(entry, query, share == 1) for entry, share in zip(entries, shares, strict=True)])
        closeness += _WORD_BONUS * shares
    floor, lag = (_PHOTO_FLOOR, _PHOTO_LAG) if text is None else (_TEXT_FLOOR, _TEXT_LAG)
    near = (matches > _NO_MATCH) | (closeness >= max(floor, closeness.max() - lag))
    return Ranking([entries[row].key for row in np.lexsort((-closeness, -matches))], int(near.sum()))


def _match(entry: Entry[Any], query: str, has_all_words: bool) -> int:
    if query in entry.names:
        return _NAME
    if query == entry.description:
        return _DESCRIPTION
    if has_all_words or (not query.isascii() and query in entry.description):  # Chinese has no spaces between words
        return _ALL_WORDS
    part = query if any(map(str.isdigit, query)) else f" {query} "  # "red" is not in "tailored", but 57 is in an id
    return _PART_OF_NAME if any(part in f" {name} " for name in entry.names) else _NO_MATCH
