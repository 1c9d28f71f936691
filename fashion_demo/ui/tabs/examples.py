"""What the board shows before the visitor has chosen anything."""

from fashion_demo.limits import MAX_PIECES
from fashion_demo.ui.studio import Studio

_PLAIN_OUTFIT = ("tops", "bottoms", "shoes", "bags")


def outfit(studio: Studio) -> list[str]:
    """The catalogue's first outfit, or failing that its first items."""
    items = studio.catalog.items
    if studio.examples and len(listed := [ref for ref in studio.examples[0] if ref in items]) > 1:
        return listed[:MAX_PIECES]
    firsts = [item.ref for type_ in _PLAIN_OUTFIT for item in studio.catalog.all(type_)[:1]]
    return firsts if len(firsts) > 1 else list(items)[:3]
