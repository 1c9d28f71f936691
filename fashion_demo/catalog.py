"""Pieces, their types, and the catalogue folders that list them."""

import os
from dataclasses import dataclass
from pathlib import Path

from fashion_demo.errors import InputError
from fashion_demo.photos import SUFFIXES
from fashion_demo.tables import Row, find_table, read_table
from fashion_demo.taxonomy import parse_type


@dataclass(frozen=True)
class CatalogItem:
    """A catalogue's entry; its photo has not been opened yet."""

    id: str
    image: Path
    type: str | None = None
    description: str | None = None
    split: str | None = None
    season: str | None = None
    category: str | None = None  # a finer type, for the paper preset's compatibility spaces


@dataclass(frozen=True)
class Outfit:
    id: str
    pieces: tuple[str, ...]
    split: str | None = None


@dataclass(frozen=True)
class Catalog:
    folder: Path
    pieces: dict[str, CatalogItem]
    outfits: list[Outfit]


def read_catalog(folder: Path) -> Catalog:
    """A folder of photos, optionally with `items.csv` and `outfits.csv`."""
    items, outfits = find_table(folder, "items.csv"), find_table(folder, "outfits.csv")
    if items.exists():
        pieces = listed_pieces(items)
    else:
        pieces = {(id_ := path.relative_to(folder).as_posix()): CatalogItem(id_, path) for path in find_photos(folder)}
    if not pieces:
        raise InputError(f"The catalogue {folder} holds no photos.")
    return Catalog(folder, pieces, _outfits(outfits, pieces) if outfits.exists() else [])


def find_photos(folder: Path) -> list[Path]:
    """Photos at any depth, without the hidden copies that phones and archives leave."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and f"{os.sep}." not in f"{os.sep}{path.relative_to(folder)}"
        and path.is_file()
    )


def read_type(row: Row) -> str | None:
    try:
        return parse_type(row["type"]) if row.get("type") else None
    except InputError as error:
        raise row.error(str(error)) from None


def read_split(row: Row) -> str | None:
    if (split := row.get("split")) is None:
        return None
    split = {"val": "valid", "validation": "valid", "training": "train"}.get(split.lower(), split.lower())
    if split not in ("train", "valid", "test"):
        raise row.error(f"the split is “{row['split']}”. Use train, valid or test.")
    return split


def listed_pieces(table: Path) -> dict[str, CatalogItem]:
    pieces: dict[str, CatalogItem] = {}
    for row in read_table(table, ["image"]):
        id_ = row.get("id") or row["image"].replace("\\", "/")
        season = row.cells.get("season", "").lower() or None
        piece = CatalogItem(
            id_, row.file("image"), read_type(row), row.get("description"), read_split(row), season, row.get("category")
        )
        if pieces.setdefault(id_, piece) != piece:
            raise row.error(f"the id “{id_}” already names another piece.")
    return pieces


def _outfits(table: Path, pieces: dict[str, CatalogItem]) -> list[Outfit]:
    members: dict[str, dict[str, None]] = {}
    splits: dict[str, str | None] = {}
    for row in read_table(table, ["outfit", "item"]):
        if row["item"] not in pieces:
            raise row.error(f"the item “{row['item']}” is not in the catalogue.")
        if splits.setdefault(row["outfit"], read_split(row)) != read_split(row):
            raise row.error(f"the outfit “{row['outfit']}” is in two splits.")
        members.setdefault(row["outfit"], {})[row["item"]] = None
    return [Outfit(id_, tuple(ids), splits[id_]) for id_, ids in members.items()]
