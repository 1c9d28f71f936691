"""Tables of dresses, with the captions and labels to learn from them."""

import hashlib
import random
from dataclasses import dataclass, replace
from pathlib import Path

from fashion_demo.captions.looks import LOOKS, look_of_caption
from fashion_demo.captions.vocabulary import build_vocabulary, tokenise
from fashion_demo.catalog import read_split
from fashion_demo.errors import InputError
from fashion_demo.tables import Row, find_table, read_table
from fashion_demo.training.attribute_captions import visible_caption
from fashion_demo.training.style_captions import season_of, shade_of, style_caption

Looks = dict[str, tuple[str, ...]]

_WORDINGS = 8


@dataclass(frozen=True)
class Dress:
    image: Path
    split: str
    captions: tuple[str, ...]  # ways to say the same thing; none if nothing usable was written
    cells: dict[str, str]  # the table's filled cells, in lower case


def read_attribute_dresses(folder: Path) -> list[Dress]:
    """`dresses.csv` with `image` and a shop's `caption`."""
    rows = read_table(find_table(folder, "dresses.csv"), ["image", "caption"])
    return _checked(
        folder,
        [_dress(row, tuple(filter(None, [visible_caption(row["caption"], row.get("pattern"))]))) for row in rows],
    )


def read_style_dresses(folder: Path) -> tuple[list[Dress], Looks]:
    """`dresses.csv` with `image` and either labels to word, or a team's own `caption`s and `looks.csv`."""
    rows = read_table(find_table(folder, "dresses.csv"), ["image"])
    if "caption" in rows[0].cells:
        if not (table := find_table(folder, "looks.csv")).exists():
            raise InputError(f"Style captions need {table}, with the columns look and keyword.")
        looks = _read_looks(table)
        dresses = [_dress(row, (row["caption"],), look=look_of_caption(row["caption"], looks)) for row in rows]
        return _checked(folder, dresses), looks
    if "occasion" not in rows[0].cells:
        raise InputError(f"{folder / 'dresses.csv'} needs a caption column or an occasion column.")
    return _checked(folder, [_worded(row) for row in rows]), LOOKS


def part(dresses: list[Dress], split: str) -> list[Dress]:
    return [dress for dress in dresses if dress.split == split]


def vocabulary_of(dresses: list[Dress], min_count: int) -> tuple[str, ...]:
    """The training captions' words; a small set keeps its rare ones too."""
    texts = [text for dress in part(dresses, "train") for text in dress.captions]
    return build_vocabulary(texts, min(min_count, 1 + len(texts) // 500))


def _worded(row: Row) -> Dress:
    if row["occasion"].lower() not in ("day", "cocktail", "formal"):
        raise row.error(f"the occasion is “{row['occasion']}”. Use day, cocktail or formal.")
    labels = _cells(row) | {"season": season_of(_cells(row))}
    rng = random.Random(row.file("image").name)
    return _dress(row, tuple(style_caption(labels, rng) for _ in range(_WORDINGS)), season=labels["season"])


def _dress(row: Row, captions: tuple[str, ...], **derived: str) -> Dress:
    if not all(map(tokenise, captions)):
        raise row.error("the caption has no words.")
    image = row.file("image")
    if (split := read_split(row)) is None:  # by design or by content, so that neither is in two splits
        identity = row["product"].encode() if row.get("product") else image.read_bytes()
        split = {0: "valid", 1: "test"}.get(int(hashlib.sha256(identity).hexdigest(), 16) % 8, "train")
    return Dress(image, split, captions, _cells(row) | derived)


def _cells(row: Row) -> dict[str, str]:
    cells = row.cells | {"shade": shade_of(row.cells.get("colour", "").lower())}
    return {column: value.lower() for column, value in cells.items() if value}


def _checked(folder: Path, dresses: list[Dress]) -> list[Dress]:
    if "split" not in dresses[0].cells and len({dress.split for dress in dresses}) < 3:  # too few for chance
        dresses = [replace(d, split={1: "valid", 2: "test"}.get(n, "train")) for n, d in enumerate(dresses)]
    for split in ("train", "valid", "test"):
        if not any(dress.captions for dress in part(dresses, split)):
            raise InputError(f"{folder} has no captioned dress for the {split} split; training needs at least three.")
    return dresses


def _read_looks(table: Path) -> Looks:
    looks: Looks = {}
    for row in read_table(table, ["look", "keyword"]):
        if not tokenise(row["keyword"]):
            raise row.error("the keyword has no letters.")
        look = row["look"].lower()
        looks[look] = (*looks.get(look, ()), row["keyword"].lower())
    return looks
