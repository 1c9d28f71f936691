"""Tables of items: the app's own, and Shopify's and Google Merchant's, whose links are matched to local files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import unquote

from fashion_demo.tables import Row, folded, read_table


def _spelt(*names: str) -> tuple[str, ...]:
    """A Merchant feed's columns come with spaces, with underscores, or as its XML names them."""
    return tuple(form for name in names for form in (name, name.replace(" ", "_"), f"g:{name.replace(' ', '_')}"))


# The first of each that a row fills is used.
_HANDLE = ("handle", "url handle")  # which Shopify reads in any letter case
_ID = _spelt("id")
_TITLE = _spelt("title")
_TYPE = _spelt("type", "product type", "product category", "google product category")
_LINK = _spelt("image src", "product image url", "image link", "variant image", "variant image url")
_SHOP_HEADERS = tuple([name] for name in _LINK)

_MOST_NAMESAKES = 20
_SHOPIFY_ENDING = re.compile(r"_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")  # added to a name that was taken


@dataclass(frozen=True)
class Product:
    row: Row  # with the app's own columns: id, type and description
    photos: list[str]  # the local files that were found for it, the main one first


def read_item_rows(table: Path) -> list[Row]:
    return read_table(table, ["image"], *_SHOP_HEADERS)


def read_shop_rows(table: Path) -> list[Row]:
    return read_table(table, *_SHOP_HEADERS)


def is_shop_export(rows: Sequence[Row]) -> bool:
    return not any("image" in row.cells for row in rows)


def rows_for_photos(table: Path, names: Iterable[str]) -> tuple[dict[str, Row], int]:
    """The row that describes each of these file names, where one does; and how many items the table has."""
    rows = read_item_rows(table)
    if is_shop_export(rows):
        products = find_products(rows, names)
        return {name: product.row for product in reversed(products) for name in product.photos}, len(products)
    listed: dict[str, Row] = {}
    for row in rows:
        name = PureWindowsPath(row["image"]).name
        if listed.setdefault(folded(name), row).cells != row.cells:
            raise row.error(f"an earlier row also names a photo “{name}”. Give each photo its own name.")
    return {name: listed[folded(name)] for name in names if folded(name) in listed}, len(listed)


def find_products(rows: Sequence[Row], files: Iterable[str]) -> list[Product]:
    """A shop's products, each with those of `files` (relative paths) that are its photos. No link is fetched."""
    grouped: dict[str, list[Row]] = defaultdict(list)  # Shopify writes a row for each variant and photo
    for row in rows:
        id_ = _first([row], _HANDLE).lower() or _first([row], (*_ID, *_LINK)) or f"line {row.line}"
        grouped[id_].append(row)
    by_stem: dict[str, list[str]] = defaultdict(list)
    for file in files:
        by_stem[_stem(PurePosixPath(file).stem)].append(file)
    links = {id_: _links(own) for id_, own in grouped.items()}
    found = _match({link for own in links.values() for link in own}, by_stem)
    products = []
    for id_, own in grouped.items():
        named_after_it = by_stem.get(_stem(id_), [])
        photos = [found[link] for link in links[id_] if link in found] or named_after_it[:1]
        cells = {"id": id_, "type": _first(own, _TYPE), "description": _first(own, _TITLE)}
        products.append(Product(replace(own[0], cells=cells), photos))
    return products


def _first(rows: Sequence[Row], columns: Sequence[str]) -> str:
    return next((value for column in columns for row in rows if (value := row.get(column))), "")


def _links(rows: Sequence[Row]) -> list[PurePosixPath]:
    def position(row: Row) -> float:
        return float(given) if (given := row.get("image position") or "").isdecimal() else float("inf")

    urls = (url for column in _LINK for row in sorted(rows, key=position) if (url := row.get(column)))
    paths = (folded(unquote(re.split(r"[?#]", url)[0])).replace("\\", "/") for url in urls)
    return list(dict.fromkeys(map(PurePosixPath, paths)))


def _stem(stem: str) -> str:
    return folded(stem).replace(" ", "_")  # as Shopify renames an upload


def _match(links: Iterable[PurePosixPath], by_stem: dict[str, list[str]]) -> dict[PurePosixPath, str]:
    """Pair a link and a file only where each is the other's best match: many shops call every photo main.jpg."""
    by_folder = defaultdict(list)  # so that a thousand of one name are not each compared with all the others
    for stem, files in by_stem.items():
        for file in files:
            by_folder[folded(PurePosixPath(file).parent.name), stem].append(file)

    def candidates(link: PurePosixPath) -> list[str]:
        stem = _stem(link.stem) if _stem(link.stem) in by_stem else _stem(_SHOPIFY_ENDING.sub("", link.stem))
        anywhere = by_stem.get(stem, [])
        return by_folder.get((link.parent.name, stem)) or (anywhere if len(anywhere) <= _MOST_NAMESAKES else [])

    pairs = [(_likeness(link, PurePosixPath(folded(file))), link, file) for link in links for file in candidates(link)]
    scores: dict[object, list[tuple[int, bool, bool]]] = defaultdict(list)
    for likeness, link, file in pairs:
        scores[link].append(likeness)
        scores[file].append(likeness)
    best = {key: top for key, own in scores.items() if own.count(top := max(own)) == 1}
    return {link: file for likeness, link, file in pairs if best.get(link) == likeness == best.get(file)}


def _likeness(link: PurePosixPath, file: PurePosixPath) -> tuple[int, bool, bool]:
    folders = zip(reversed(link.parent.parts), reversed(file.parent.parts), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], folders))
    return shared, _stem(link.stem) == _stem(file.stem), link.suffix == file.suffix
