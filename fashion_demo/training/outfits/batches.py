"""Which items were worn together, and the batches drawn from that."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor

from fashion_demo.training.outfits.data import Split

_NEGATIVE_DRAWS = 8


class Drawn(NamedTuple):
    """A batch of outfits."""

    items: Tensor  # each item once, by its place in the split
    members: Tensor  # (outfits, items): whether the outfit has the item


class OutfitSampler:
    def __init__(self, split: Split, types: Tensor) -> None:
        self.outfits = split.outfits
        self.types = types
        self.counts = torch.bincount(torch.tensor([i for outfit in split.outfits for i in outfit]), None, len(types))
        self.pairs = torch.tensor([pair for outfit in split.outfits for pair in combinations(outfit, 2)]).T
        self._together = torch.cat([self._code(*self.pairs), self._code(*self.pairs.flip(0))]).unique()
        self._seasons = [max(split.items[i].season or "" for i in outfit) for outfit in split.outfits]
        self._by_season = defaultdict(list)
        for number, season in enumerate(self._seasons):
            self._by_season[season].append(number)

    def draw(self, rows: Tensor) -> Drawn:
        """As many outfits as `rows`, all of the first one's season, so that no negative differs by season."""
        season = torch.tensor(self._by_season[self._seasons[rows[0]]])
        outfits = [self.outfits[number] for number in season[torch.randperm(len(season))[: len(rows)]]]
        items, columns = torch.tensor([i for outfit in outfits for i in outfit]).unique(return_inverse=True)
        members = torch.zeros(len(outfits), len(items), dtype=torch.bool)
        members[torch.repeat_interleave(torch.tensor([len(outfit) for outfit in outfits])), columns] = True
        return Drawn(items, members)

    def triplets(self, pairs: Tensor, pool: Tensor) -> Tensor:
        """To each (anchor, positive), add an item of the positive's type that was never worn with the anchor."""
        anchors, positives = pairs
        pool = pool[self.types[pool].argsort()]
        start, end = (torch.searchsorted(self.types[pool], self.types[positives], right=r) for r in (False, True))
        drawn = pool[start + (torch.rand(_NEGATIVE_DRAWS, len(start)) * (end - start)).long()]
        codes = self._code(anchors, drawn)
        nearest = self._together[torch.searchsorted(self._together, codes).clamp(max=len(self._together) - 1)]
        found, attempt = ((nearest != codes) & (drawn != anchors)).max(dim=0)
        return torch.stack([anchors, positives, drawn.gather(0, attempt[None])[0]])[:, found]

    def _code(self, first: Tensor, second: Tensor) -> Tensor:
        return first * len(self.types) + second

    def seen_types(self, count: int) -> Tensor:
        """(types, types): whether any outfit has each two types."""
        seen = torch.zeros(count, count, dtype=torch.bool)
        seen[self.types[self.pairs[0]], self.types[self.pairs[1]]] = True
        return seen | seen.T
