"""Catalogues: folders of photos, and the tables that describe them."""

from fashion_demo.catalog.folder import Catalog, CatalogItem, Outfit, find_photos, read_catalog, read_split
from fashion_demo.catalog.item_tables import rows_for_photos
from fashion_demo.catalog.type_names import read_type

__all__ = [
    "Catalog",
    "CatalogItem",
    "Outfit",
    "find_photos",
    "read_catalog",
    "read_split",
    "read_type",
    "rows_for_photos",
]
