"""One visitor at work for one client. The page and the API reach items only through it, so only their own."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.limits import MAX_CANDIDATES, MAX_PIECES
from fashion_demo.photos import Photo
from fashion_demo.store import clients, looks, votes, wardrobes
from fashion_demo.store.cases import Case, Task
from fashion_demo.store.clients import Client
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.looks import Look
from fashion_demo.stylist import Stylist
from fashion_demo.ui.server.visitors import Visitor
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.wardrobe import CATALOG, Wardrobe, WardrobeItem

Source = Literal["mine", "catalog"]


class Visit:
    """Lasts for one request. It reads each thing from the store once, until `reload`."""

    def __init__(self, studio: Studio, visitor: Visitor, client: str | None = None) -> None:
        self.studio, self.visitor, self._client = studio, visitor, client
        self.owner, self.store, self.stylist = visitor.owner, studio.store, studio.stylist

    def work_for(self, client: str) -> None:
        self._client = client
        for name in ("mine", "looks", "_copies"):
            vars(self).pop(name, None)

    def reload(self) -> None:
        """After a write."""
        for name in ("clients", "mine", "looks", "_copies"):
            vars(self).pop(name, None)

    @cached_property
    def clients(self) -> list[Client]:
        return clients.list_clients(self.store, self.owner)

    @property
    def client(self) -> Client:
        """The one asked for, or else the first."""
        self._client = self._client or self.clients[0].id
        for client in self.clients:
            if client.id == self._client:
                return client
        raise InputError(clients.GONE)

    @property
    def scope(self) -> tuple[Store, str, str]:
        """The first arguments of the store's functions."""
        return self.store, self.owner, self.client.id

    @cached_property
    def mine(self) -> Wardrobe:
        return self.studio.wardrobe(self.owner, self.client)

    @cached_property
    def looks(self) -> dict[str, Look]:
        return {look.id: look for look in looks.list_looks(*self.scope)}

    def wardrobe(self, source: Source) -> Wardrobe:
        return self.mine if source == "mine" else self.studio.catalog

    def look(self, id_: str) -> Look:
        if id_ not in self.looks:
            raise InputError(looks.GONE)
        return self.looks[id_]

    def find(self, ref: str) -> WardrobeItem | None:
        if ref.startswith(CATALOG):
            return self.studio.listed(ref)
        return self._copies.get(ref) if "." in ref else self.mine.items.get(ref)

    def item(self, ref: str) -> WardrobeItem:
        if (item := self.find(ref)) is None:
            raise InputError(wardrobes.GONE)
        return item

    def own(self, ref: str) -> StoredItem:
        """An item that the visitor may change."""
        if (item := self.mine.items.get(ref)) is None or item.stored is None:
            raise InputError(wardrobes.GONE)
        return item.stored

    def items(self, refs: Sequence[str]) -> list[WardrobeItem]:
        """Each with its type and a name to show, even if the wardrobe has not been read yet."""

        def named(item: WardrobeItem) -> WardrobeItem:
            if item.guess:
                return item
            encoded = self.studio.encoded(item)
            return replace(item, type=encoded.type, guess=self.stylist.describe(encoded))

        return list(map(named, self._found(refs)))

    def encoded(self, refs: Sequence[str], stylist: Stylist | None = None) -> list[Item]:
        return [self.studio.encoded(item, stylist) for item in self._found(refs)]

    def stored(self, refs: Sequence[str]) -> list[StoredItem]:
        """In the form that looks and votes keep."""

        def listed(item: WardrobeItem) -> StoredItem:
            encoded = self.studio.encoded(item)
            return StoredItem(item.ref, encoded.photo_digest, item.name, encoded.type, item.description)

        return [item.stored or listed(item) for item in self._found(refs)]

    def open(self, item: StoredItem) -> Photo:
        return self.item(item.id).open()

    def case(
        self, task: Task, given: Sequence[str], candidates: Sequence[str] = (), stylist: Stylist | None = None
    ) -> Case:
        stylist = stylist or self.stylist
        if task == "caption":
            name, revision = "captions", stylist.caption_model.revision
        else:
            name, revision = stylist.outfit_model.config.fusion.name, stylist.outfit_model.revision
        return Case(task, self.stored(given), self.stored(candidates), name, revision)

    def vote(
        self,
        case: Case,
        agree: bool,
        stylist: Stylist | None = None,
        pick: str | None = None,
        output: dict[str, Any] | None = None,
        **details: Any,
    ) -> None:
        """The server works the answer out again, so a vote never rests on what a browser says that it saw."""
        output = output or case.answer(stylist or self.stylist, lambda i: self.encoded([i.id], stylist)[0], self.open)
        picked = pick and self.stored([pick])[0]
        votes.cast_vote(self.store, self.owner, case, output, self.open, agree, picked, **details)

    def _found(self, refs: Sequence[str]) -> list[WardrobeItem]:
        if len(refs) > MAX_PIECES + MAX_CANDIDATES:
            raise InputError(f"The most is {MAX_PIECES} pieces and {MAX_CANDIDATES} candidates.")
        return [self.item(ref) for ref in refs]

    @cached_property
    def _copies(self) -> dict[str, WardrobeItem]:
        """Each look's own copies of its items, which outlive the wardrobe's."""
        held = {f"{look.id}.{n}": item for look in self.looks.values() for n, item in enumerate(look.pieces)}
        return {ref: WardrobeItem.from_store(*self.scope, item, ref) for ref, item in held.items()}
