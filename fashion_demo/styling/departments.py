"""Keeping dresses out of what a man is told to buy, and men's suits out of a woman's list."""

from typing import Any

import numpy as np
from torch import Tensor

from fashion_demo.styling.rack import Group, Rack

PROMPTS = ("men's clothing", "women's clothing")

_WOMENSWEAR = 0.01  # in SigLIP's cosine; menswear it cannot tell from what anyone wears
_FEWEST = 6  # items, to tell a wardrobe by
_HIS, _HERS = 0.1, 0.25  # shares of womenswear in a wardrobe


def of_another(rack: Rack[Any], catalogue: Rack[Any], men: Tensor, women: Tensor) -> list[str]:
    """The digests of the catalogue's items that are clearly of another department than the wardrobe.

    `men` and `women` are the text vectors of `PROMPTS`.
    """
    owned = [lean for group in rack.groups().values() for lean in _leans(group, women - men)]
    share = np.mean(np.greater(owned, 0)) if len(owned) >= _FEWEST else np.nan
    if not (unwanted := 1 if share <= _HIS else -1 if share >= _HERS else 0):
        return []
    groups = catalogue.groups().values()
    return [digest for group in groups for digest in group.digests[_leans(group, women - men) == unwanted].tolist()]


def _leans(group: Group[Any], direction: Tensor) -> np.ndarray:
    """1 for womenswear, -1 for menswear, and 0 where it is not clear. A description that says which is believed."""
    women, men = group.departments.T
    return np.where(women | men, women - men, (group.pooled.float() @ direction.float() > _WOMENSWEAR).numpy())
