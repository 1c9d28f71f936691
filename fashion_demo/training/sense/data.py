"""Rated outfits, and items with their traits."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from fashion_demo.catalog import read_split
from fashion_demo.errors import InputError
from fashion_demo.outfits.traits import TRAITS, WORDED, Kinds, trait_values
from fashion_demo.tables import Row, find_table, read_table
from fashion_demo.taxonomy import FAULTS, parse_type
from fashion_demo.training.features import Source

type Labels = dict[str, str | int]  # by trait

PHRASES = Path(__file__).with_name("words.csv")  # model-written: what each phrase says of an item's traits

_FEWEST = 4  # items of a kind
# So that every type has a kind to be called by, however few of its items are labelled.
_PLAIN_KINDS = frozendict(
    {
        "accessories": "belt, gloves, wallet, tie, hair clip",
        "all-body": "dress, jumpsuit, gown",
        "bags": "bag, clutch, backpack",
        "bottoms": "trousers, jeans, skirt, shorts",
        "hats": "hat, cap, beanie, beret, sun hat",
        "jewellery": "earrings, necklace, bracelet, ring, watch",
        "outerwear": "coat, jacket, blazer, parka, trench coat",
        "scarves": "scarf",
        "shoes": "shoes, boots, sandals, heels, trainers",
        "sunglasses": "sunglasses, glasses",
        "tops": "top, shirt, blouse, jumper",
    }
)


class Rating(NamedTuple):
    items: tuple[Source, ...]
    rating: int  # 1 to 5
    faults: tuple[str, ...]
    worst: int | None
    photos: str  # their kind, such as "phone"
    by_chance: bool


@dataclass
class Ratings:
    labels: dict[Source, Labels] = field(default_factory=dict)
    outfits: list[Rating] = field(default_factory=list)

    @property
    def items(self) -> list[Source]:
        return list(dict.fromkeys([*self.labels, *(item for outfit in self.outfits for item in outfit.items)]))


def has_ratings(folder: Path) -> bool:
    return find_table(folder, "ratings.jsonl").exists()


def read_ratings(folders: Sequence[Path], split: str) -> Ratings:
    """`ratings.jsonl` and `pieces.csv` of each folder."""
    found = Ratings()
    for folder in folders:
        for row in read_table(find_table(folder, "pieces.csv"), ["image", "type"]):
            if (read_split(row) or "train") == split:
                found.labels[row.file("image").resolve(), parse_type(row["type"])] = _labels(row, TRAITS)
        path = find_table(folder, "ratings.jsonl")
        for number, line in enumerate(path.read_bytes().splitlines(), start=1):
            try:
                if line.strip() and (cells := json.loads(line)).get("split", "train") == split:
                    found.outfits.append(_rating(folder, cells))
            except (KeyError, ValueError, TypeError, AttributeError, OSError) as error:
                raise InputError(f"{path.name}, line {number}: this is not a rating ({error!r}).") from None
    return found


def read_phrases() -> dict[str, Labels]:
    return {row["phrase"]: _labels(row, WORDED) for row in read_table(PHRASES, ["phrase"])}


def common_kinds(labels: dict[Source, Labels]) -> Kinds:
    """A rare kind counts towards the kind that its name ends with."""
    endings = Counter(
        (" ".join(words[start:]), type_)
        for (_, type_), own in labels.items()
        if (words := str(own.get("kind", "")).split())
        for start in range(len(words))
    )
    whole = {own.get("kind") for own in labels.values()}
    kinds = {
        kind: type_ for (kind, type_), count in reversed(endings.most_common()) if count >= _FEWEST and kind in whole
    }
    kinds |= {kind: type_ for type_, names in _PLAIN_KINDS.items() for kind in names.split(", ")}
    return dict(sorted(kinds.items()))


def _labels(row: Row, traits: Any) -> Labels:
    labels: Labels = {"second_colour": ""} if "second_colour" in row.cells else {}
    for trait in filter(row.get, traits):
        known = {str(value): value for value in trait_values({})[trait]}
        if trait != "kind" and row[trait].lower() not in known:
            raise row.error(f"the {trait} is “{row[trait]}”. Use one of: {', '.join(filter(None, known))}.")
        labels[trait] = known.get(row[trait].lower(), row[trait].lower())
    return labels


def _rating(folder: Path, row: dict[str, Any]) -> Rating:
    items = tuple(
        ((folder / image).resolve(True), parse_type(t)) for image, t in zip(row["images"], row["types"], strict=True)
    )
    faults, worst = tuple(row.get("faults") or ()), row.get("worst")
    if (
        len(items) < 2
        or row["rating"] not in range(1, 6)
        or set(faults) - set(FAULTS)
        or worst not in (None, *range(len(items)))
    ):
        raise ValueError("it needs two images, a rating from 1 to 5, known faults, and a worst piece among its own")
    return Rating(items, row["rating"], faults, worst, row.get("photos", ""), row.get("made_by", "chance") == "chance")
