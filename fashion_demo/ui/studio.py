"""What all visitors share: the models, the store, the catalogue, and the thread that reads photos ahead."""

import logging
import threading
import time
from collections import OrderedDict
from functools import lru_cache

from fashion_demo.catalog import read_catalog
from fashion_demo.errors import FashionDemoError
from fashion_demo.items import Item
from fashion_demo.outfits.model import PAPER_FUSIONS
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.pilot.mirror import Mirror
from fashion_demo.pilot.settings import Settings
from fashion_demo.store.database import Store
from fashion_demo.store.wardrobes import list_pieces
from fashion_demo.stylist import Stylist
from fashion_demo.ui.views.pictures import picture
from fashion_demo.ui.wardrobe import CATALOG, Wardrobe, WardrobeItem

_OPEN_WARDROBES = 64
_ITEMS = 500  # of 160 kB each
_CAPTIONS = 24  # of up to 3 MB each, with the photo
_PAUSE_SECONDS, _MOST_PAUSES = 0.5, 6  # so that reading goes on even in a crowd


class Studio:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        listing = read_catalog(settings.catalog or STARTER_WARDROBE)
        self.mirror = Mirror(settings.mirror) if settings.mirror else None
        self.store = self.mirror.store if self.mirror else Store(settings.database_url)
        self.stylist = Stylist.load(settings.fusion_model, settings.caption_model)
        others = PAPER_FUSIONS if settings.compare is None else settings.compare
        self.stylists = [self.stylist, *map(self.stylist.using, others)]
        self.catalog = Wardrobe(self.stylist, map(WardrobeItem.listed, listing.pieces.values()))
        self.examples = [[CATALOG + id_ for id_ in outfit.pieces] for outfit in listing.outfits]
        self.picture = lru_cache(maxsize=1500)(picture)
        self.caption = lru_cache(maxsize=_CAPTIONS)(self.stylist.caption)
        self._item = lru_cache(maxsize=_ITEMS)(self._make_item)
        self._wardrobes: OrderedDict[str, Wardrobe] = OrderedDict()
        self._opening = threading.Lock()
        self._stopping = threading.Event()
        self._wanted = threading.Event()
        self._reader = threading.Thread(target=self._read_ahead, name="reader", daemon=True)

    def start(self) -> None:
        self._reader.start()
        if self.mirror:
            self.mirror.start()

    def stop(self) -> None:
        self._stopping.set()
        if self.mirror:
            self.mirror.stop()
        self._reader.join()

    def wardrobe(self, owner: str) -> Wardrobe:
        with self._opening:
            if owner not in self._wardrobes:
                garments = (WardrobeItem.stored(self.store, owner, p) for p in list_pieces(self.store, owner))
                self._wardrobes[owner] = Wardrobe(self.stylist, garments)
                if len(self._wardrobes) > _OPEN_WARDROBES:
                    self._wardrobes.popitem(last=False)
            self._wardrobes.move_to_end(owner)
            return self._wardrobes[owner]

    def item(self, garment: WardrobeItem, stylist: Stylist) -> Item:
        return self._item(garment, self.stylist if stylist.backbone is self.stylist.backbone else stylist)

    def forget(self, owner: str, digests: list[str]) -> None:
        """Drop all that was worked out from a visitor's deleted photos."""
        with self._opening:
            self._wardrobes.pop(owner, None)
        self._item.cache_clear()
        self.picture.cache_clear()
        self.forget_photos(digests)

    def forget_photos(self, digests: list[str]) -> None:
        self.caption.cache_clear()
        for backbone in {b for stylist in self.stylists for b in (stylist.backbone, stylist.caption_backbone)}:
            for digest in digests:
                backbone.forget(digest)

    def make_way(self) -> None:
        """A visitor needs the encoder, and should not wait behind a batch of the reader's for each photo."""
        self._wanted.set()

    def _make_item(self, garment: WardrobeItem, stylist: Stylist) -> Item:
        self.make_way()
        return stylist.item(garment.open(), garment.type, garment.description)

    def _read_ahead(self) -> None:
        while not self._stopping.is_set():
            self._wait_for_a_lull()
            with self._opening:
                shelves = [*reversed(self._wardrobes.values()), self.catalog]
            try:
                if shelf := next((shelf for shelf in shelves if shelf.unread), None):
                    shelf.read_some()
                else:
                    self.stylist.backbone.siglip.warm_up()
                    time.sleep(0.2)
            except FashionDemoError as error:
                logging.getLogger(__name__).error("%s", error)
                self._stopping.wait(10)

    def _wait_for_a_lull(self) -> None:
        for _ in range(_MOST_PAUSES):
            if not self._wanted.is_set():
                return
            self._wanted.clear()
            self._stopping.wait(_PAUSE_SECONDS)
