"""Which pieces were worn together, and the batches drawn from that."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fashion_demo.training.outfit_data import Indices, Split

_NEGATIVE_DRAWS = 8


class Worn(NamedTuple):
    """A batch of outfits."""

    pieces: Tensor  # each piece once, by its place in the split
    members: Tensor  # (outfits, pieces): whether the outfit has the piece


class Wearings:
    def __init__(self, split: Split, types: Tensor) -> None:
        self.outfits = split.outfits
        self.types = types
        self.counts = torch.bincount(torch.tensor([i for outfit in split.outfits for i in outfit]), None, len(types))
        self.pairs = pairs_of(split.outfits)[0]
        self._together = torch.cat([self._code(*self.pairs), self._code(*self.pairs.flip(0))]).unique()
        self._seasons = [max(split.pieces[i].season or "" for i in outfit) for outfit in split.outfits]
        self._by_season = defaultdict(list)
        for number, season in enumerate(self._seasons):
            self._by_season[season].append(number)

    def draw(self, rows: Tensor) -> Worn:
        """As many outfits as `rows`, all of the first one's season, so that no negative differs by season."""
        season = torch.tensor(self._by_season[self._seasons[rows[0]]])
        outfits = [self.outfits[number] for number in season[torch.randperm(len(season))[: len(rows)]]]
        pieces, columns = torch.tensor([i for outfit in outfits for i in outfit]).unique(return_inverse=True)
        members = torch.zeros(len(outfits), len(pieces), dtype=torch.bool)
        members[torch.repeat_interleave(torch.tensor([len(outfit) for outfit in outfits])), columns] = True
        return Worn(pieces, members)

    def triplets(self, pairs: Tensor, pool: Tensor) -> Tensor:
        """To each (anchor, positive), add a piece of the positive's type that was never worn with the anchor."""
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


def pairs_of(outfits: Sequence[Indices]) -> tuple[Tensor, Tensor]:
    """Every pair within each outfit (2, pairs), and the outfit that each is from."""
    rows = [(a, b, n) for n, outfit in enumerate(outfits) for i, a in enumerate(outfit) for b in outfit[:i]]
    table = torch.tensor(rows).T
    return table[:2], table[2]
