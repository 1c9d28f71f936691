"""Reading a catalogue's folder."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from fashion_demo.catalog.item_tables import find_products, is_shop_export, read_item_rows, read_shop_rows
from fashion_demo.catalog.type_names import read_type
from fashion_demo.errors import InputError
from fashion_demo.photos import SUFFIXES
from fashion_demo.tables import TABLE_SUFFIXES, NotTheTable, Row, find_table, read_table

_log = logging.getLogger(__name__)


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


def read_catalog(path: Path) -> Catalog:
    """A folder of photos, optionally with a table of items and one of outfits; or the table of items itself."""
    folder = path.parent if path.is_file() else path
    table, outfits = path if path.is_file() else find_table(folder, "items.csv"), find_table(folder, "outfits.csv")
    rows = read_item_rows(table) if table.exists() else _shop_rows(folder)
    if not rows:
        items = {id_: CatalogItem(id_, photo) for id_, photo in _photos_by_path(folder).items()}
    else:
        items = _shop_items(rows, folder) if is_shop_export(rows) else _listed_items(rows)
    if not items:
        raise InputError(f"The catalogue {folder} holds no photos.")
    return Catalog(folder, items, _outfits(outfits, items) if outfits.exists() else [])


def find_photos(folder: Path) -> list[Path]:
    """Photos at any depth, without the hidden copies that phones and archives leave."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and f"{os.sep}." not in f"{os.sep}{path.relative_to(folder)}"
        and path.is_file()
    )


def read_split(row: Row) -> str | None:
    if (split := row.get("split")) is None:
        return None
    split = {"val": "valid", "validation": "valid", "training": "train"}.get(split.lower(), split.lower())
    if split not in ("train", "valid", "test"):
        raise row.error(f"the split is “{row['split']}”. Use train, valid or test.")
    return split


def _photos_by_path(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in find_photos(folder)}


def _listed_items(rows: list[Row]) -> dict[str, CatalogItem]:
    items: dict[str, CatalogItem] = {}
    for row in rows:
        id_ = row.get("id") or row["image"].replace("\\", "/")
        season = row.cells.get("season", "").lower() or None
        item = CatalogItem(
            id_, row.file("image"), read_type(row), row.get("description"), read_split(row), season, row.get("category")
        )
        if items.setdefault(id_, item) != item:
            raise row.error(f"the id “{id_}” already names another piece.")
    _report_unknown_types(rows)
    return items


def _shop_rows(folder: Path) -> list[Row]:
    """The rows of every shop export in the folder, whatever its name: Shopify splits a large one into several."""
    rows = []
    for path in sorted(set(folder.iterdir()) - {find_table(folder, "outfits.csv")}):
        if path.suffix.lower() in TABLE_SUFFIXES and path.is_file() and not path.name.startswith((".", "~$")):
            try:
                rows += read_shop_rows(path)
            except NotTheTable:
                _log.warning("%s was ignored: it is not named items, nor a shop's export in UTF-8.", path.name)
    return rows


def _shop_items(rows: list[Row], folder: Path) -> dict[str, CatalogItem]:
    """One item a main photo, since a feed lists each size as a product."""
    photos = _photos_by_path(folder)
    products = find_products(rows, photos)
    if not (shown := [product for product in products if product.photos]):
        raise InputError(
            f"No photo that {rows[0].table.name} links to is in {folder}. No link is fetched, so put the photos "
            "there, named as in their links or after their products' ids."
        )
    if missing := [product.row["id"] for product in products if not product.photos]:
        _log.warning("Left out for want of a photo in %s: %s", folder, _some(missing))
    _report_unknown_types([product.row for product in shown])
    firsts: dict[str, Row] = {}
    for product in shown:
        firsts.setdefault(product.photos[0], product.row)
    return {
        row["id"]: CatalogItem(row["id"], photos[name], read_type(row), row.get("description"))
        for name, row in firsts.items()
    }


def _report_unknown_types(rows: list[Row]) -> None:
    named = {row["type"]: row for row in rows if row.get("type")}
    if unknown := [name for name, row in named.items() if read_type(row) is None]:
        _log.warning("The type is detected from the photo where %s has: %s", rows[0].table.name, _some(unknown))


def _some(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def _outfits(table: Path, items: dict[str, CatalogItem]) -> list[Outfit]:
    members: dict[str, dict[str, None]] = {}
    splits: dict[str, str | None] = {}
    for row in read_table(table, ["outfit", "item"]):
        if row["item"] not in items:
            raise row.error(f"the item “{row['item']}” is not in the catalogue.")
        if splits.setdefault(row["outfit"], read_split(row)) != read_split(row):
            raise row.error(f"the outfit “{row['outfit']}” is in two splits.")
        members.setdefault(row["outfit"], {})[row["item"]] = None
    return [Outfit(id_, tuple(ids), splits[id_]) for id_, ids in members.items()]
