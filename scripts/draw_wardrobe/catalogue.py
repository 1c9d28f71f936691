"""The list of pieces, filled by decorating the functions that draw them."""

from collections.abc import Callable
from dataclasses import dataclass

from .sketch import Sketch

Draw = Callable[[Sketch], None]
SOFT_TYPES = {"all-body", "bottoms", "outerwear", "scarves", "tops"}


@dataclass(frozen=True)
class CatalogItem:
    id: str
    type: str
    description: str
    draw: Draw

    @property
    def image(self) -> str:
        return f"{self.id}.webp"

    def sketch(self) -> Sketch:
        sketch = Sketch(self.id, soft=self.type in SOFT_TYPES)
        self.draw(sketch)
        return sketch


PIECES: list[CatalogItem] = []


def piece(kind: str, description: str) -> Callable[[Draw], Draw]:
    """List a piece under its function's name."""

    def register(draw: Draw) -> Draw:
        PIECES.append(CatalogItem(draw.__name__.replace("_", "-"), kind, description, draw))
        return draw

    return register
