"""A wardrobe as the page holds it: its garments at once, and their features as they are read."""

import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Self

from fashion_demo.catalog import CatalogItem
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.outfits.rack import Rack
from fashion_demo.photos import Photo, load_photo
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem, open_photo
from fashion_demo.stylist import Stylist

CATALOG = "catalog:"

_BATCH = 8
_WORTH_WAITING = 200  # pieces; a larger catalogue is searched as far as it has been read


@dataclass(frozen=True)
class WardrobeItem:
    ref: str  # what the page and the API call it
    name: str
    type: str | None  # None until a catalogue's untyped photo has been read
    description: str | None
    version: str  # changes with the photo
    open: Callable[[], Photo] = field(compare=False, repr=False)
    kept: StoredItem | None = field(default=None, compare=False, repr=False)  # unless it is the catalogue's

    @classmethod
    def listed(cls, piece: CatalogItem) -> Self:
        version, open_ = f"{piece.image.stat().st_mtime_ns:x}", partial(load_photo, piece.image)
        return cls(CATALOG + piece.id, piece.image.name, piece.type, piece.description, version, open_)

    @classmethod
    def stored(cls, store: Store, owner: str, piece: StoredItem, ref: str | None = None) -> Self:
        open_, kept = partial(open_photo, store, owner, piece), replace(piece, id=ref or piece.id)
        return cls(kept.id, piece.name, piece.type, piece.description, piece.digest[:12], open_, kept)

    @property
    def label(self) -> str:
        text = self.description or self.name
        return text if len(text) <= 60 else f"{text[:59]}…"


class Wardrobe:
    def __init__(self, stylist: Stylist, garments: Iterable[WardrobeItem]) -> None:
        self.stylist = stylist
        self.garments = {garment.ref: garment for garment in garments}
        self.rack: Rack[str] = stylist.rack()
        self.unread = dict.fromkeys(self.garments)
        self.unreadable: list[str] = []  # why each was left out
        self._changing = threading.Lock()
        self._reading = threading.Lock()

    def all(self, type_: str | None = None) -> list[WardrobeItem]:
        return [garment for garment in list(self.garments.values()) if type_ in (None, garment.type)]

    def put(self, garment: WardrobeItem, item: Item) -> None:
        with self._changing:
            self._hang(garment, item)

    def put_unread(self, garment: WardrobeItem) -> None:
        with self._changing:
            self.garments[garment.ref], self.unread[garment.ref] = garment, None

    def remove(self, ref: str) -> None:
        with self._changing:
            self.garments.pop(ref, None)
            self.unread.pop(ref, None)
            self.rack.remove(ref)

    def ready(self) -> Rack[str]:
        """The rack, after reading the rest of the shelf if that is quick."""
        while 0 < len(self.unread) <= _WORTH_WAITING:
            self.read_some()
        return self.rack

    def read_some(self) -> None:
        with self._reading:
            with self._changing:
                batch = [self.garments[ref] for ref in islice(self.unread, _BATCH)]
            photos = {garment: photo for garment in batch if (photo := self._open(garment))}
            items = self.stylist.items((photo, g.type, g.description) for g, photo in photos.items())
            for garment, item in zip(photos, items, strict=True):
                with self._changing:
                    if garment.ref in self.unread:  # not changed or deleted meanwhile
                        self._hang(garment, item)

    def _hang(self, garment: WardrobeItem, item: Item) -> None:
        self.garments[garment.ref] = replace(garment, type=item.type)
        self.rack.add(garment.ref, item)
        self.unread.pop(garment.ref, None)

    def _open(self, garment: WardrobeItem) -> Photo | None:
        try:
            return garment.open()
        except InputError as error:
            logging.getLogger(__name__).warning("Left out: %s", error)
            self.unreadable.append(str(error))
            self.remove(garment.ref)
            return None
