"""A wardrobe as the page holds it: its items at once, and their features as they are read."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, Self

from fashion_demo.catalog import CatalogItem
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.photos import Photo, load_photo
from fashion_demo.store.database import Store
from fashion_demo.store.items import Mask, StoredItem, open_mask, open_photo
from fashion_demo.styling.rack import Rack
from fashion_demo.stylist import Stylist

CATALOG = "catalog:"

_BATCH = 4
_WORTH_WAITING = 200  # items; a larger catalogue is searched as far as it has been read


@dataclass(frozen=True)
class WardrobeItem:
    """Equal to another when the models would see the same."""

    ref: str  # what the page and the API call it
    name: str
    type: str | None  # None until a catalogue's untyped photo has been read
    description: str | None
    version: str  # changes with the photo and the cut-out
    open: Callable[[], Photo] = field(compare=False, repr=False)
    open_mask: Callable[[], Mask | None] = field(default=lambda: None, compare=False, repr=False)
    stored: StoredItem | None = field(default=None, repr=False)  # unless it is the catalogue's
    client: str = ""
    guess: str | None = field(default=None, compare=False)  # the model's name for it, once it has been read

    @classmethod
    def from_catalog(cls, listed: CatalogItem) -> Self:
        try:
            version = f"{(status := listed.image.stat()).st_mtime_ns:x}-{status.st_size:x}"
        except OSError:
            version = ""  # opening it will name the cause
        open_ = partial(load_photo, listed.image)
        return cls(CATALOG + listed.id, listed.image.name, listed.type, listed.description, version, open_)

    @classmethod
    def from_store(cls, store: Store, owner: str, client: str, item: StoredItem, ref: str | None = None) -> Self:
        item = replace(item, id=ref or item.id)
        version = hashlib.sha256(f"{item.digest} {item.mask or item.type}".encode()).hexdigest()[:12]
        openers = partial(open_photo, store, owner, item), partial(open_mask, store, owner, item)
        return cls(item.id, item.name, item.type, item.description, version, *openers, item, client)

    @property
    def label(self) -> str:
        text = self.description or self.guess or self.name
        return text if len(text) <= 60 else f"{text[:59]}…"

    def inputs(self) -> tuple[Any, ...]:
        """For `Stylist.items`."""
        return self.open(), self.type, self.description, self.open_mask(), self.stored and self.stored.traits


class Wardrobe:
    def __init__(self, stylist: Stylist) -> None:
        self.stylist = stylist
        self.items: dict[str, WardrobeItem] = {}
        self.rack: Rack[str] = stylist.rack()
        self.unread: dict[str, None] = {}
        self.unreadable: dict[str, str] = {}  # why each was left out
        self._listed: dict[str, WardrobeItem] = {}  # as they were before reading
        self._stamp: object = None
        self._changing = threading.RLock()
        self._reading = threading.Lock()

    def all(self, type_: str | None = None) -> list[WardrobeItem]:
        return [item for item in list(self.items.values()) if type_ in (None, item.type)]

    def follow(self, stamp: object, listing: Callable[[], Iterable[WardrobeItem]]) -> None:
        """Make it hold what `listing` gives, unless it already did so for this stamp."""
        with self._changing:
            if stamp != self._stamp:
                listed = {item.ref: item for item in listing()}
                for ref in self._listed.keys() - listed.keys():
                    del self._listed[ref]
                    self._remove(ref)
                for item in listed.values():
                    self.offer(item)
                self._stamp = stamp

    def offer(self, item: WardrobeItem) -> None:
        """Have it read, if it is new or has changed."""
        with self._changing:
            if self._listed.get(item.ref) != item:
                self._listed[item.ref] = self.items[item.ref] = item
                self.unread[item.ref] = None
                self.unreadable.pop(item.ref, None)
                self.rack.remove(item.ref)

    def put(self, item: WardrobeItem, encoded: Item) -> None:
        """Keep what was read, unless the item has changed or gone meanwhile."""
        read = replace(item, type=encoded.type, guess=self.stylist.describe(encoded))
        with self._changing:
            if item.ref in self.unread and self.items[item.ref] == item:
                self.rack.add(item.ref, encoded, [item.ref.removeprefix(CATALOG)])
                self.items[item.ref] = read
                del self.unread[item.ref]

    def ready(self) -> Rack[str]:
        """The rack, after reading the rest of the wardrobe if that is quick."""
        while 0 < len(self.unread) <= _WORTH_WAITING:
            self.read_some()
        return self.rack

    def read_some(self) -> None:
        with self._reading:
            with self._changing:
                batch = [self.items[ref] for ref in islice(self.unread, _BATCH)]
            self._read(batch)

    def _read(self, batch: list[WardrobeItem]) -> None:
        try:
            for item, encoded in zip(batch, self.stylist.items([item.inputs() for item in batch]), strict=True):
                self.put(item, encoded)
        except InputError as error:
            if len(batch) > 1:
                for item in batch:
                    self._read([item])
                return
            logging.getLogger(__name__).warning("Left out: %s", error)
            with self._changing:
                if self.items.get(ref := batch[0].ref) == batch[0]:
                    self._remove(ref)
                    self.unreadable[ref] = str(error)

    def _remove(self, ref: str) -> None:
        for held in (self.items, self.unread, self.unreadable):
            held.pop(ref, None)
        self.rack.remove(ref)
