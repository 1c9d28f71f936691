"""Photos with a label for each pixel, or with only their item's type."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from fashion_demo.catalog import read_split, read_type
from fashion_demo.photos import load_photo
from fashion_demo.tables import find_table, read_table
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.segmenter.studio import studio_mask

WEARER = 255  # in `Scene.instances`: skin, hair, and what has no type

_SIDE = 528


@dataclass(frozen=True)
class Scene:
    image: Image.Image
    instances: Image.Image | None  # 0 on the ground and n on the nth item; None if only the main item's type is known
    types: tuple[int, ...]
    main: int | None = None  # the index of the item that the photo is of

    def item(self, index: int) -> Image.Image:
        """One item with transparency, cropped."""
        item = self.image.convert("RGBA")
        item.putalpha(Image.fromarray(np.asarray(self.instances) == index + 1).convert("L"))
        return item.crop(item.getbbox())


@dataclass(frozen=True)
class Example:
    image: Path
    split: str
    mask: Path | None
    type: str | None = None  # of a catalogue's item
    kind: str | None = None
    labels: tuple[tuple[int, str | None], ...] = ()  # of a worn outfit: each value of its mask, with its type

    @property
    def worn(self) -> bool:
        return bool(self.labels)

    def open(self) -> Scene:
        image = load_photo(self.image).image
        image.thumbnail((_SIDE, _SIDE))
        mask = Image.open(self.mask).resize(image.size, Image.Resampling.NEAREST) if self.mask else studio_mask(image)
        if not self.worn:
            instances = mask and Image.fromarray((np.asarray(mask.convert("L")) > 127).astype(np.uint8))
            return Scene(image, instances, (TYPES.index(str(self.type)),), 0)
        values, labels = np.asarray(mask), dict(self.labels)
        present = [int(value) for value in np.unique(values) if value]
        types = sorted({type_ for value in present if (type_ := labels.get(value))})
        numbers = np.zeros(256, np.uint8)
        numbers[present] = [types.index(type_) + 1 if (type_ := labels.get(value)) else WEARER for value in present]
        return Scene(image, Image.fromarray(numbers[values]), tuple(map(TYPES.index, types)))


def balanced(examples: Sequence[Example], most: int) -> list[Example]:
    """At most so many of each type from each folder."""
    groups: dict[object, list[Example]] = defaultdict(list)
    for example in (examples[n] for n in np.random.default_rng(0).permutation(len(examples)).tolist()):
        groups[example.image.parent, example.type].append(example)
    return [example for group in groups.values() for example in group[:most]]


def read_examples(folder: Path) -> list[Example]:
    """Worn outfits (`photos.csv` and `labels.csv`), dresses, or a catalogue's typed items, with a `mask` or not."""
    if (table := find_table(folder, "dresses.csv")).exists():
        rows = read_table(table, ["image"])
        return [Example(row.file("image"), read_split(row) or "train", None, "all-body") for row in rows]
    if (table := find_table(folder, "photos.csv")).exists():
        rows = read_table(find_table(folder, "labels.csv"), ["value", "type"])
        if wrong := [row for row in rows if not row["value"].isdecimal()]:
            raise wrong[0].error("the value must be a whole number.")
        labels = tuple((int(row["value"]), read_type(row)) for row in rows)
        rows = [row for row in read_table(table, ["image", "mask"]) if row.get("mask")]
        return [Example(row.file("image"), read_split(row) or "train", row.file("mask"), labels=labels) for row in rows]
    return [
        Example(
            row.file("image"),
            read_split(row) or "train",
            row.file("mask") if row.get("mask") else None,
            type_,
            row.get("kind"),
        )
        for row in read_table(find_table(folder, "items.csv"), ["image", "type"])
        if (type_ := read_type(row))
    ]
