"""Where each item lies in a flat-lay."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from fashion_demo.ui.wardrobe import WardrobeItem

ASPECT = 5 / 4

# How tall each type is drawn, from head to toe.
_HEIGHTS = frozendict(
    {
        "outerwear": 7.0,
        "hats": 2.0,
        "sunglasses": 1.3,
        "jewellery": 1.7,
        "scarves": 2.6,
        "tops": 4.0,
        "all-body": 9.0,
        "accessories": 1.6,
        "bottoms": 5.4,
        "bags": 3.0,
        "shoes": 2.7,
    }
)
_CLOTHES = ("tops", "all-body", "bottoms")
_COLUMN_HEIGHT = 9.5
_MARGIN, _GAP = 0.04, 0.025


class Box(NamedTuple):
    """In fractions of the flat-lay."""

    left: float
    top: float
    width: float
    height: float


def arrange(items: Sequence[WardrobeItem]) -> list[tuple[WardrobeItem, Box]]:
    """Coats on the left, clothes in the middle as they are worn, and small things on the right."""

    def height(item: WardrobeItem) -> float:
        return _HEIGHTS[item.type or "tops"]

    columns: list[tuple[float, list[WardrobeItem]]] = []
    small = tuple(type_ for type_ in _HEIGHTS if type_ not in (*_CLOTHES, "outerwear"))
    for types, width in ((("outerwear",), 1.0), ((*_CLOTHES, None), 1.0), (small, 0.72)):
        group = sorted((item for item in items if item.type in types), key=lambda item: types.index(item.type))
        count = min(len(group), math.ceil(sum(map(height, group)) / _COLUMN_HEIGHT))
        columns += [(width, group[n::count]) for n in range(count)]

    room, placed = 1 - 2 * _MARGIN, []
    total_width = sum(width for width, _ in columns)
    across = room / max(total_width, 2)
    left = (1 - across * total_width) / 2
    for width, column in columns:
        total_height = sum(map(height, column))
        down = room / max(total_height, 0.8 * _COLUMN_HEIGHT)
        top = (1 - down * total_height) / 2
        for item in column:
            box = Box(left + _GAP / 2, top + _GAP / 2, across * width - _GAP, down * height(item) - _GAP)
            placed.append((item, box))
            top += down * height(item)
        left += across * width
    return placed
