"""What each tab shows before the visitor has chosen anything."""

from fashion_demo.limits import MAX_PIECES
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.wardrobe import WardrobeItem

_PLAIN_OUTFIT = ("tops", "bottoms", "shoes", "bags")


def outfit(studio: Studio) -> list[str]:
    """The catalogue's first outfit, or failing that its first pieces."""
    garments = studio.catalog.garments
    if studio.examples and len(listed := [ref for ref in studio.examples[0] if ref in garments]) > 1:
        return listed[:MAX_PIECES]
    firsts = [garment.ref for type_ in _PLAIN_OUTFIT for garment in studio.catalog.all(type_)[:1]]
    return firsts if len(firsts) > 1 else list(garments)[:3]


def dresses(garments: list[WardrobeItem]) -> list[WardrobeItem]:
    """Their type holds jumpsuits too, which the captioner was not taught."""
    return [g for g in garments if g.type == "all-body" and "jumpsuit" not in (g.description or "").lower()]
