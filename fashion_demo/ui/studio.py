"""What all visitors share: the models, the store, the catalogue, and the thread that reads photos ahead."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from fashion_demo.captions.writer import Caption
from fashion_demo.catalog import read_catalog
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.outfits.fusions import PAPER_FUSIONS
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.photos import Photo
from fashion_demo.pilot.adaptation.job import Job
from fashion_demo.pilot.adaptation.saved import Adaptations
from fashion_demo.pilot.mirror import Mirror
from fashion_demo.pilot.settings import Settings
from fashion_demo.store.clients import Client
from fashion_demo.store.database import Store
from fashion_demo.store.wardrobes import list_items
from fashion_demo.stylist import Stylist
from fashion_demo.ui.views import pictures
from fashion_demo.ui.wardrobe import CATALOG, Wardrobe, WardrobeItem

_OPEN_WARDROBES = 64
_ITEMS = 500
_PICTURES = 1500
_CAPTIONS = 24  # of up to 3 MB each
_PAUSE_SECONDS, _MOST_PAUSES = 0.5, 6  # so that reading goes on even in a crowd
_CATALOG_CHECK_SECONDS = 10
_CHOICE_CHECK_SECONDS = 5


class NeedsType(InputError):
    """A readable photo that the model refuses. It goes in if she says what it is."""


@dataclass(frozen=True)
class _Job[Result]:
    """Work that a cache knows by its key."""

    key: tuple[object, ...]
    run: Callable[[], Result] = field(compare=False)


class Studio:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        listing = read_catalog(settings.catalog or STARTER_WARDROBE)
        self.mirror = Mirror(settings.mirror) if settings.mirror else None
        self.store = self.mirror.store if self.mirror else Store(settings.database_url)
        original = Stylist.load(settings.fusion_model, settings.caption_model, settings.segmenter)
        self.adaptations = Adaptations(self.store, original)
        self.adapting = Job(self.adaptations)
        self.stylist = self.adaptations.in_use()
        others = PAPER_FUSIONS if settings.compare is None else settings.compare
        self.stylists = [self.stylist, *map(self.stylist.using, others)]
        self.examples = [[CATALOG + id_ for id_ in outfit.pieces] for outfit in listing.outfits]
        self._listed = {CATALOG + id_: listed for id_, listed in listing.pieces.items()}
        self.catalog = Wardrobe(self.stylist)
        self._check_catalog()
        self._encoded = lru_cache(maxsize=_ITEMS)(self._encode)
        self._pictures = lru_cache(maxsize=_PICTURES)(self._draw)
        self._captions = lru_cache(maxsize=_CAPTIONS)(self._write)
        self._wardrobes: OrderedDict[tuple[str, str], Wardrobe] = OrderedDict()
        self._opening, self._switching = threading.Lock(), threading.Lock()
        self._followed = time.monotonic()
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

    def follow_choice(self) -> None:
        """Use the models that the pilot's lead has chosen, on this server or on another."""
        with self._switching:
            if (chosen := self.adaptations.in_use()) is self.stylist:
                return
            catalog = Wardrobe(chosen)  # a rack is tied to its scorer
            for listed in self._listed.values():
                catalog.offer(WardrobeItem.from_catalog(listed))
            with self._opening:
                self.stylist, self.stylists[0], self.catalog = chosen, chosen, catalog
                self._wardrobes.clear()
            self._captions.cache_clear()

    def wardrobe(self, owner: str, client: Client) -> Wardrobe:
        """As the store now has it, whichever server wrote there."""

        def listing() -> Iterable[WardrobeItem]:
            stored = list_items(self.store, owner, client.id)
            return (WardrobeItem.from_store(self.store, owner, client.id, item) for item in stored)

        with self._opening:
            wardrobe = self._wardrobes.pop((owner, client.id), None) or Wardrobe(self.stylist)
            self._wardrobes[owner, client.id] = wardrobe
            if len(self._wardrobes) > _OPEN_WARDROBES:
                self._wardrobes.popitem(last=False)
        wardrobe.follow((client.stamp, self.store.outside_changes()), listing)
        return wardrobe

    def listed(self, ref: str) -> WardrobeItem | None:
        """One of the catalogue's items, as its file is now."""
        if ref not in self._listed:
            return None
        self.catalog.offer(item := WardrobeItem.from_catalog(self._listed[ref]))
        return self.catalog.items.get(ref) if item.version else None

    def encoded(self, item: WardrobeItem, stylist: Stylist | None = None) -> Item:
        own = stylist is None or stylist.shares_items(self.stylist)
        return self._encoded(item, self.stylist if own else stylist)

    def picture(self, item: WardrobeItem, kind: pictures.Kind) -> bytes:
        return self._pictures(item, kind)

    def caption(self, key: tuple[object, ...], write: Callable[[], Caption]) -> Caption:
        """A cache of its own, so that many dresses push out nothing else."""
        return self._captions(_Job(key, write))

    def forget(self, owner: str, digests: list[str]) -> None:
        """Drop all that was worked out from a visitor's deleted photos."""
        with self._opening:
            for key in [key for key in self._wardrobes if key[0] == owner]:
                del self._wardrobes[key]
        self._encoded.cache_clear()
        self._pictures.cache_clear()
        self.forget_photos(digests)

    def forget_photos(self, digests: list[str]) -> None:
        if digests:
            self._captions.cache_clear()
        for digest in digests:
            self.stylist.forget(digest)

    @contextmanager
    def looking_at(self, photo: Photo) -> Iterator[None]:
        """Around a model's first look at an upload. One that it refuses leaves nothing behind."""
        self.make_way()
        try:
            yield
        except InputError as error:
            self.stylist.forget(photo.digest)
            raise NeedsType(str(error)) from None

    def make_way(self) -> None:
        """A visitor needs the encoder, and should not wait behind a batch of the reader's for each photo."""
        self._wanted.set()

    def _encode(self, item: WardrobeItem, stylist: Stylist) -> Item:
        self.make_way()
        return next(stylist.items([item.inputs()]))

    def _draw(self, item: WardrobeItem, kind: pictures.Kind) -> bytes:
        return pictures.picture(item.open().image, kind, lambda: self.encoded(item).mask)

    def _write(self, job: _Job[Caption]) -> Caption:
        self.make_way()
        return job.run()

    def _check_catalog(self) -> None:
        self._checked = time.monotonic()
        for ref in self._listed:
            self.listed(ref)

    def _read_ahead(self) -> None:
        while not self._stopping.is_set():
            self._wait_for_a_lull()
            with self._opening:
                wardrobes = [*reversed(self._wardrobes.values()), self.catalog]
            try:
                if time.monotonic() > self._followed + _CHOICE_CHECK_SECONDS:
                    self._followed = time.monotonic()
                    self.follow_choice()
                if wardrobe := next((wardrobe for wardrobe in wardrobes if wardrobe.unread), None):
                    wardrobe.read_some()
                    continue
                self.stylist.warm_up()
                if time.monotonic() > self._checked + _CATALOG_CHECK_SECONDS * (1 + len(self._listed) / 1000):
                    self._check_catalog()
                self._stopping.wait(0.2)
            except Exception:  # nothing else would ever read the wardrobes
                logging.getLogger(__name__).exception("Reading ahead failed, and will be tried again.")
                self._stopping.wait(10)

    def _wait_for_a_lull(self) -> None:
        for _ in range(_MOST_PAUSES):
            if not self._wanted.is_set():
                return
            self._wanted.clear()
            self._stopping.wait(_PAUSE_SECONDS)
