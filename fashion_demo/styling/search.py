"""Finding items by id, file name or words, or by a similar item."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from fashion_demo.styling.rack import Rack, plain
from fashion_demo.taxonomy import TYPES

_WORD_BONUS = 0.04  # times the share of the query's words in the description; a good photo match leads by as much


@dataclass(frozen=True)
class SearchPage[Key]:
    keys: list[Key]
    total: int  # on all the pages; 0 when nothing is near
    page: int  # from 1
    pages: int


def search[Key: Hashable](
    rack: Rack[Key], types: Iterable[int], vector: Tensor, words: frozenset[str], count: int
) -> list[Key]:
    """The items whose photos are nearest to `vector`, helped by the `words` in their descriptions."""
    direction, asked = torch.nn.functional.normalize(vector.float(), dim=0), set(plain(" ".join(words)).split())
    wanted = {TYPES[type_] for type_ in types}
    groups = [group for type_, group in rack.groups().items() if type_ in wanted]
    entries = [entry for group in groups for entry in group.entries]
    cosines = torch.cat([torch.empty(0), *(group.pooled.float() @ direction for group in groups)]).numpy()
    shared = np.array([len(asked.intersection(entry.description.split())) for entry in entries]) / max(1, len(asked))
    return [entries[row].key for row in np.argsort(-cosines - _WORD_BONUS * shared, kind="stable")[:count]]
