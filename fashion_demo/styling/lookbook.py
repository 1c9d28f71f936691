"""Looks as a PDF lookbook or a PNG. Typst lays both out from `lookbook.typ`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from operator import truediv
from pathlib import Path
from typing import Any

from PIL import Image, ImageFilter, ImageOps

from fashion_demo.errors import InputError
from fashion_demo.styling.typesetting import Document, printable, typesetting
from fashion_demo.taxonomy import ITEM_TYPES

_TEMPLATE = Path(__file__).with_suffix(".typ")
_PAPER = "#f3eee7"
_SIDE = 800  # pixels
_LABEL = 60  # characters under a picture; the lists give the whole label

# How tall each type is drawn, in the order of dressing. A column holds about one dress.
_HEIGHTS = frozendict(
    {"outerwear": 7, "tops": 4.4, "all-body": 9, "bottoms": 5.6, "hats": 2, "sunglasses": 1.5, "jewellery": 1.8}
    | {"scarves": 2.6, "accessories": 1.8, "bags": 3, "shoes": 2.8}
)
_COLUMN_HEIGHT = 10
_CLOTHES = ("tops", "all-body", "bottoms")


@dataclass(frozen=True, eq=False)
class Cutout:
    label: str
    type: str | None
    image: Image.Image  # RGBA, cropped to the item


@dataclass(frozen=True)
class LookPage:
    name: str
    items: Sequence[Cutout]
    note: str = ""
    score: float | None = None
    reasons: Sequence[str] = ()


@dataclass(frozen=True)
class Lookbook:
    title: str
    looks: Sequence[LookPage]
    client: str = ""
    stylist: str = ""
    brief: str = ""
    packing: Sequence[Cutout] = ()
    shopping: Sequence[Cutout] = ()


def write_pdf(book: Lookbook, path: Path) -> None:
    """A cover, a page for each look, and the lists that are not empty."""
    if not book.looks:
        raise InputError("A lookbook needs at least one look.")
    with typesetting(_TEMPLATE) as document:
        contents = _Contents(document)
        lists = {"Packing list": book.packing, "Shopping list": book.shopping}
        content = {name: printable(getattr(book, name)) for name in ("title", "client", "stylist", "brief")} | {
            "looks": [contents.look(look) for look in book.looks],
            "lists": [{"title": title, "groups": contents.groups(items)} for title, items in lists.items() if items],
        }
        document.write({"book": content, "paper": _PAPER}, path, "pdf")


def write_png(look: LookPage, path: Path) -> None:
    """The look's page, as long as its note needs."""
    with typesetting(_TEMPLATE) as document:
        document.write({"look": _Contents(document).look(look), "paper": _PAPER}, path, "png")


class _Contents:
    """Looks and lists as the template reads them, with each picture stored once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.pictures: dict[Cutout, str] = {}

    def look(self, look: LookPage) -> dict[str, Any]:
        return {
            "name": printable(look.name),
            "note": printable(look.note),
            "score": None if look.score is None else str(round(look.score)),
            "reasons": [printable(reason) for reason in look.reasons],
            "columns": [
                {"width": width, "items": [self.item(item) | {"height": height} for item, height in column]}
                for width, column in _columns(look.items)
            ],
        }

    def groups(self, items: Sequence[Cutout]) -> list[dict[str, Any]]:
        names = {type_: ITEM_TYPES[type_].label for type_ in _HEIGHTS} | {None: "Other"}
        groups = {name: [self.item(item) for item in items if item.type == type_] for type_, name in names.items()}
        return [{"title": name, "items": listed} for name, listed in groups.items() if listed]

    def item(self, item: Cutout) -> dict[str, Any]:
        if item not in self.pictures:
            self.pictures[item] = self.document.add_picture(_on_paper(item.image))
        label = " ".join(printable(item.label).split())
        short = label if len(label) <= _LABEL else f"{label[: _LABEL - 1]}…"
        return {"picture": self.pictures[item], "label": label, "short": short, "aspect": truediv(*item.image.size)}


def _height(item: Cutout) -> float:
    return _HEIGHTS[item.type or "tops"]


def _columns(items: Sequence[Cutout]) -> list[tuple[float, list[tuple[Cutout, float]]]]:
    """Coats on the left, clothes in the middle as they are worn, and small things on the right.

    Each column has its width, and each item its height. A look too full for that is set in an even grid.
    """
    ordered = sorted(items, key=lambda item: list(_HEIGHTS).index(item.type or "tops"))
    coats = [item for item in ordered if item.type == "outerwear"]
    clothes = [item for item in ordered if item.type in (*_CLOTHES, None)]
    small = [item for item in ordered if item not in (*coats, *clothes)]
    columns = []
    for width, group in ((1.0, coats), (1.0, clothes), (0.66, small)):
        count = min(len(group), math.ceil(sum(map(_height, group)) / _COLUMN_HEIGHT))
        columns += [(width, [(item, _height(item)) for item in group[start::count]]) for start in range(count)]
    if len(items) > 8 or len(columns) > 4:
        count = math.ceil(math.sqrt(len(items)))
        return [(1.0, [(item, 3.0) for item in ordered[start::count]]) for start in range(count)]
    return columns


def _on_paper(cutout: Image.Image) -> Image.Image:
    """Flattened, since JPEG is a tenth of the size; with a faint shadow, so that white clothes have an edge."""
    image = cutout.convert("RGBA")
    image.thumbnail((_SIDE, _SIDE))
    blur = max(1, max(image.size) // 100)
    image = ImageOps.expand(image, 4 * blur)
    shadow = image.getchannel("A").filter(ImageFilter.GaussianBlur(blur)).point(lambda value: value // 5)
    paper = Image.new("RGB", image.size, _PAPER)
    paper.paste("#3a3026", (0, blur), shadow)
    paper.paste(image, mask=image)
    return paper
