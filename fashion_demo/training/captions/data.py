"""Tables of dresses, with the captions and labels to learn from them."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fashion_demo.captions.looks import NO_LOOK, Looks, look_of_caption
from fashion_demo.captions.vocabulary import build_vocabulary, tokenise
from fashion_demo.catalog import read_split
from fashion_demo.errors import InputError
from fashion_demo.tables import Row, find_table, read_table
from fashion_demo.taxonomy import colour_named
from fashion_demo.training.captions.attributes import visible_caption

SPLITS = ("train", "valid", "test")

_NAMING = re.compile(r"\bthis ((?:[\w,-]+ ){0,5}?)(?:\w*dress|gown|mini|midi|maxi|shift|sheath)\b")


@dataclass(frozen=True)
class Dress:
    image: Path
    split: str
    caption: str | None  # None if nothing usable was written
    cells: dict[str, str]  # the table's filled cells, in lower case
    labels: dict[str, str]


def read_attribute_dresses(folder: Path) -> list[Dress]:
    """`dresses.csv` with `image` and a shop's `caption`."""
    rows = read_table(find_table(folder, "dresses.csv"), ["image", "caption"])
    return _checked(folder, [_dress(row, visible_caption(row["caption"], row.get("pattern"))) for row in rows])


def read_style_dresses(folders: Sequence[Path]) -> tuple[list[Dress], Looks]:
    """`dresses.csv` with `image` and either a style `caption`, beside a `looks.csv`, or only labels."""
    dresses: list[Dress] = []
    looks: Looks = {}
    for folder in folders:
        rows = read_table(find_table(folder, "dresses.csv"), ["image"])
        if "caption" in rows[0].cells:
            if not (table := find_table(folder, "looks.csv")).exists():
                raise InputError(f"Style captions need {table}, with the columns look and keyword.")
            looks = _read_looks(table, looks)
        own = [_dress(row, row["caption"] if "caption" in row.cells else None, looks) for row in rows]
        dresses += own if dresses else _checked(folder, own, captioned="caption" in rows[0].cells)
    return dresses, looks


def part(dresses: Sequence[Dress], split: str) -> list[Dress]:
    return [dress for dress in dresses if dress.split == split]


def vocabulary_of(dresses: Sequence[Dress], min_count: int) -> tuple[str, ...]:
    """The training captions' words; a small set keeps its rare ones too."""
    texts = [dress.caption for dress in part(dresses, "train") if dress.caption]
    return build_vocabulary(texts, min(min_count, 1 + len(texts) // 500))


def colour_of_dress(caption: str) -> str | None:
    """In "White dots cover this black mini" it is black: the first colour may be only a detail's."""
    return colour_named(named[1]) if (named := _NAMING.search(caption.lower())) else None


def _dress(row: Row, caption: str | None, looks: Looks | None = None) -> Dress:
    if caption is not None and not tokenise(caption):
        raise row.error("the caption has no words.")
    image, cells = row.file("image").resolve(), {column: value.lower() for column, value in row.cells.items() if value}
    if (split := read_split(row)) is None:  # by design or by content, so that neither is in two splits
        identity = row["product"].encode() if row.get("product") else image.read_bytes()
        split = {0: "valid", 1: "test"}.get(int(hashlib.sha256(identity).hexdigest(), 16) % 8, "train")
    labels = {name: cells.get(name) for name in ("occasion", "style", "pattern", "length", "sleeves", "neckline")}
    labels["colour"] = colour_named(cells.get("colour", ""))
    if looks is None:
        labels["pattern"] = None  # shops' names for patterns differ too much to mix
    elif caption:
        labels["look"] = None if (look := look_of_caption(caption, looks)) == NO_LOOK else look
        labels["colour"] = labels["colour"] or colour_of_dress(caption)
    return Dress(image, split, caption, cells, {name: value for name, value in labels.items() if value})


def _checked(folder: Path, dresses: list[Dress], captioned: bool = True) -> list[Dress]:
    if "split" not in dresses[0].cells and len({dress.split for dress in dresses}) < 3:  # too few for chance
        dresses = [replace(d, split={1: "valid", 2: "test"}.get(n, "train")) for n, d in enumerate(dresses)]
    for split in SPLITS if captioned else ():
        if not any(dress.caption for dress in part(dresses, split)):
            raise InputError(f"{folder} has no captioned dress for the {split} split; training needs at least three.")
    return dresses


def _read_looks(table: Path, known: Looks) -> Looks:
    looks = dict(known)
    for row in read_table(table, ["look", "keyword"]):
        if not tokenise(row["keyword"]):
            raise row.error("the keyword has no letters.")
        look = row["look"].lower()
        looks[look] = tuple(dict.fromkeys((*looks.get(look, ()), row["keyword"].lower())))
    return looks
