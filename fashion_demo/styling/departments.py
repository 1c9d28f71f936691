"""Keeping dresses out of what a man is told to buy, and men's suits out of a woman's list."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np
from torch import Tensor

from fashion_demo.styling.rack import Group, Rack

PROMPTS = ("men's clothing", "women's clothing")

_WOMENSWEAR = 0.01  # in SigLIP's cosine; menswear it cannot tell from what anyone wears
_FEWEST = 6  # items, to tell a wardrobe by
_HIS, _HERS = 0.1, 0.25  # shares of womenswear in a wardrobe
_FOR_MEN, _FOR_WOMEN = re.compile(r"\bmen(s|swear)?\b"), re.compile(r"\b(women(s|swear)?|ladies)\b")


def for_the_client[Offer: Hashable](
    rack: Rack[Any], catalogue: Rack[Offer], men: Tensor, women: Tensor
) -> dict[str, Group[Offer]]:
    """The catalogue's groups, without the items that are clearly of another department than the wardrobe.

    `men` and `women` are the text vectors of `PROMPTS`.
    """
    offered = catalogue.groups()
    owned = [lean for group in rack.groups().values() for lean in _leans(group, women - men)]
    share = np.mean(np.greater(owned, 0)) if len(owned) >= _FEWEST else np.nan
    if not (unwanted := 1 if share <= _HIS else -1 if share >= _HERS else 0):
        return offered
    kept = {type_: np.flatnonzero(_leans(group, women - men) != unwanted) for type_, group in offered.items()}
    return {t: Group(t, (group.entries[n] for n in kept[t])) for t, group in offered.items() if len(kept[t])}


def _leans(group: Group[Any], direction: Tensor) -> np.ndarray:
    """1 for womenswear, -1 for menswear, and 0 where it is not clear. A description that says which is believed."""
    seen = (group.pooled.float() @ direction.float() > _WOMENSWEAR).numpy()
    women, men = (
        np.array([bool(words.search(entry.description)) for entry in group.entries], int)
        for words in (_FOR_WOMEN, _FOR_MEN)
    )
    return np.where(women | men, women - men, seen)
