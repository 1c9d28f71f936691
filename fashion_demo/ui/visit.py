"""One visitor's view of the studio. The page and the API reach pieces only through it, so only their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from fashion_demo.captions.captioner import Caption
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.limits import MAX_CANDIDATES, MAX_NOTE, MAX_PIECES, checked_text
from fashion_demo.photos import Photo
from fashion_demo.store import looks, votes, wardrobes
from fashion_demo.store.cases import Case, Task
from fashion_demo.store.items import StoredItem
from fashion_demo.store.looks import Look
from fashion_demo.stylist import Stylist
from fashion_demo.taxonomy import parse_type
from fashion_demo.ui.server.visitors import Visitor
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.views.reasons import reason
from fashion_demo.ui.wardrobe import CATALOG, Wardrobe, WardrobeItem

Source = Literal["mine", "catalog"]


@dataclass
class Visit:
    studio: Studio
    visitor: Visitor

    def __post_init__(self) -> None:
        self.owner, self.store, self.stylist = self.visitor.owner, self.studio.store, self.studio.stylist

    @property
    def mine(self) -> Wardrobe:
        return self.studio.wardrobe(self.owner)

    def shelf(self, source: Source) -> Wardrobe:
        return self.mine if source == "mine" else self.studio.catalog

    def find(self, ref: str) -> WardrobeItem | None:
        if ref.startswith(CATALOG):
            return self.studio.catalog.garments.get(ref)
        return self._copies.get(ref) if "." in ref else self.mine.garments.get(ref)

    def garment(self, ref: str) -> WardrobeItem:
        if (garment := self.find(ref)) is None:
            raise InputError("That piece is not in your wardrobe.")
        return garment

    def garments(self, refs: Sequence[str]) -> list[WardrobeItem]:
        if len(refs) > MAX_PIECES + MAX_CANDIDATES:
            raise InputError(f"The most is {MAX_PIECES} pieces and {MAX_CANDIDATES} candidates.")
        return [self.garment(ref) for ref in refs]

    def items(self, refs: Sequence[str], stylist: Stylist | None = None) -> list[Item]:
        return [self.studio.item(garment, stylist or self.stylist) for garment in self.garments(refs)]

    def add(self, photo: Photo, type_: str | None = None, description: str | None = None) -> tuple[StoredItem, bool]:
        """Store a photo, with a detected type and a suggested description unless given; and whether it is new."""
        description = checked_text(description, MAX_NOTE, "description")
        self.studio.make_way()
        item = self.stylist.item(photo, type_)
        piece, new = wardrobes.add_piece(
            self.store, self.owner, photo, item.type, description or self.stylist.describe(item)
        )
        self._shelve(piece, photo)
        return piece, new

    def add_dress(self, photo: Photo) -> tuple[StoredItem, bool]:
        """Caption it first, so that a refused photo is not stored. Captions that were corrected stay."""
        caption = self.caption(photo)
        piece, new = wardrobes.add_piece(self.store, self.owner, photo, "all-body", caption.name)
        if not wardrobes.captions_of(self.store, self.owner, piece.id):
            wardrobes.change_piece(self.store, self.owner, piece.id, captions=caption.summary())
        if new:  # outfits need other features, which the caption should not wait for
            self.mine.put_unread(WardrobeItem.stored(self.store, self.owner, piece))
        return piece, new

    def caption(self, photo: Photo, baseline: bool = False) -> Caption:
        """A refused photo leaves nothing behind."""
        self.studio.make_way()
        try:
            return self.studio.caption(photo, baseline)
        except InputError:
            self.studio.forget_photos([photo.digest])
            raise

    def change(self, ref: str, type_: str, description: str | None) -> None:
        values = {"type": parse_type(type_), "description": checked_text(description, MAX_NOTE, "description")}
        self._shelve(wardrobes.change_piece(self.store, self.owner, ref, **values), self.garment(ref).open())

    def delete(self, ref: str) -> None:
        self.studio.forget_photos(wardrobes.delete_piece(self.store, self.owner, ref))
        self.mine.remove(ref)

    def save_look(self, refs: Sequence[str], name: str | None) -> Look:
        result = self.stylist.score(self.items(refs))
        why = reason(result, [garment.label for garment in self.garments(refs)])
        return looks.save_look(self.store, self.owner, name, self._kept(refs), self._open, result.score, why)

    def worn_in(self, look: Look) -> list[WardrobeItem]:
        """The look's own copies of its pieces, which outlive the wardrobe's."""
        return [WardrobeItem.stored(self.store, self.owner, p, f"{look.id}.{n}") for n, p in enumerate(look.pieces)]

    def case(
        self, task: Task, given: Sequence[str], candidates: Sequence[str] = (), stylist: Stylist | None = None
    ) -> Case:
        stylist = stylist or self.stylist
        if task == "caption":
            name, revision = "captions", stylist.caption_model.revision
        else:
            name, revision = stylist.outfit_model.config.fusion.name, stylist.outfit_model.revision
        return Case(task, self._kept(given), self._kept(candidates), name, revision)

    def vote(
        self, case: Case, agree: bool, stylist: Stylist | None = None, pick: str | None = None, **texts: Any
    ) -> None:
        """The server works the answer out again, so a vote never rests on what a browser says that it saw."""
        output = case.answer(stylist or self.stylist, lambda p: self.items([p.id], stylist)[0], self._open)
        picked = pick and self._kept([pick])[0]
        votes.cast_vote(self.store, self.owner, case, output, self._open, agree, picked, **texts)

    @cached_property
    def _copies(self) -> dict[str, WardrobeItem]:
        return {g.ref: g for look in looks.list_looks(self.store, self.owner) for g in self.worn_in(look)}

    def _kept(self, refs: Sequence[str]) -> list[StoredItem]:
        def listed(garment: WardrobeItem) -> StoredItem:
            item = self.studio.item(garment, self.stylist)
            return StoredItem(garment.ref, item.photo.digest, item.name, item.type, item.description)

        return [garment.kept or listed(garment) for garment in self.garments(refs)]

    def _open(self, piece: StoredItem) -> Photo:
        return self.garment(piece.id).open()

    def _shelve(self, piece: StoredItem, photo: Photo) -> None:
        item = self.stylist.item(photo, piece.type, piece.description)
        self.mine.put(WardrobeItem.stored(self.store, self.owner, piece), item)
