"""Explanations as overlays and weighted words, ready for a template."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fashion_demo.items import Item
from fashion_demo.stylist import Stylist
from fashion_demo.ui.views import overlays, pictures
from fashion_demo.ui.wardrobe import WardrobeItem


class Figure(NamedTuple):
    item: WardrobeItem
    attention: str | None  # None where the model weighs all regions alike
    evidence: str
    words: list[tuple[str, float]]
    even_words: bool


def figures(
    stylist: Stylist, items: Sequence[WardrobeItem], encoded: Sequence[Item], facet: str | None = None
) -> list[Figure]:
    """The first item against the rest, and each of the rest against the first. `items` may stop short of `encoded`."""
    first, *rest = encoded
    explained = [stylist.explain(encoded[n], [first] if n else rest, facet) for n in range(len(items))]
    strongest, drawn = max(float(np.abs(why.evidence).max()) for why in explained), []
    for item, seen, why in zip(items, encoded, explained, strict=False):
        box = pictures.frame(seen.mask)
        attention = None if why.even_regions else overlays.attention_url(why.regions, box)
        drawn.append(
            Figure(item, attention, overlays.evidence_url(why.evidence, strongest, box), why.words, why.even_words)
        )
    return drawn
