"""A dress's one caption: the card, the table, the downloads and the feedback all read and write it here."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from fashion_demo.captions.writer import Caption
from fashion_demo.errors import InputError, StoreError
from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.photos import Photo
from fashion_demo.store import wardrobes
from fashion_demo.store.captions import StoredCaption, change_caption, list_captions
from fashion_demo.taxonomy import ITEM_TYPES
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import WardrobeItem

Part = Literal["style_caption", "attribute_caption"]

_VOTED_AS = frozendict(style_caption="correction", attribute_caption="attribute_correction")
_NOT_DRESSES = frozenset(ITEM_TYPES["all-body"].kinds) - {"dress", "gown"}


def is_dress(item: WardrobeItem) -> bool:
    """Their type holds jumpsuits too, which the captioner was not taught."""
    words = (item.description or item.guess or "").lower().split()
    return item.type == "all-body" and bool(words) and ("dress" in words or _NOT_DRESSES.isdisjoint(words))


def add_dress(visit: Visit, photo: Photo, insist: bool = False) -> tuple[str, bool]:
    """Caption it first, so that a refused photo is not stored. Returns its ref, and whether it is new."""
    scope, key = visit.scope, (visit.owner, photo.digest, None, None, False)
    with visit.studio.looking_at(photo):
        visit.studio.caption(key, lambda: visit.stylist.caption(photo, is_dress=insist))
    stored, new = wardrobes.add_item(*scope, photo, "all-body", None)
    if stored.type != "all-body":
        wardrobes.change_item(*scope, stored.id, type="all-body")
    visit.reload()
    caption(visit, stored.id)
    return stored.id, new


def caption(visit: Visit, ref: str, baseline: bool = False) -> tuple[Caption, StoredCaption]:
    """What the model writes for the look that she chose, and the caption as it is kept."""
    item, known = visit.item(ref), list_captions(*visit.scope, ref).get(ref)
    kept = known or StoredCaption()
    written = _write(visit, item, _look(visit, kept), baseline)
    summary, source = written.summary(), _source(visit, item, kept)
    if source != kept.source and (known or ref in visit.mine.items):
        with suppress(StoreError):  # it can be written again, and a full disk should not hide it
            change_caption(*visit.scope, ref, written=summary, source=source)
    return written, replace(kept, written=summary, source=source)


def choose_look(visit: Visit, ref: str, look: str) -> None:
    _write(visit, visit.item(ref), look, False)  # refuses a look that the model does not know
    change_caption(*visit.scope, ref, look=look)


def correct(visit: Visit, ref: str, part: Part, text: str) -> None:
    """No text, or the model's own, takes the correction back. A correction is also a vote against the model's."""
    written, kept = caption(visit, ref)
    summary, own = written.summary(), checked_text(text, MAX_NOTE, "caption")
    own = None if own == summary[part] else own
    if own != getattr(kept, part):
        values: dict[str, Any] = {"written": summary, "source": kept.source, part: own}
        change_caption(*visit.scope, ref, **values)
        details = {name: (kept.corrections | {part: own}).get(other) or "" for other, name in _VOTED_AS.items()}
        visit.vote(visit.case("caption", [ref]), False, None, None, summary, **details)


def table(visit: Visit) -> list[tuple[WardrobeItem, StoredCaption | None]]:
    """The client's dresses, then the catalogue's that she has worked on. None: not yet written by this model."""
    kept = list_captions(*visit.scope)
    own = [item for item in visit.mine.all("all-body") if item.ref in kept or is_dress(item)]
    shared = [item for ref in kept if ref not in visit.mine.items and (item := visit.find(ref)) and is_dress(item)]

    def current(item: WardrobeItem) -> StoredCaption | None:
        found = kept.get(item.ref)
        return found if found and found.source == _source(visit, item, found) else None

    return [(item, current(item)) for item in (*own, *shared)]


def _look(visit: Visit, kept: StoredCaption) -> str | None:
    """None if she chose it while the server had a model with other looks."""
    try:
        return visit.stylist.writer.check_look(kept.look)
    except InputError:
        return None


def _write(visit: Visit, item: WardrobeItem, look: str | None, baseline: bool) -> Caption:
    def write() -> Caption:
        known = item.type == "all-body"
        return visit.stylist.caption(item.open(), baseline, look, mask=item.open_mask(), is_dress=known)

    photo = (item.stored.digest, item.stored.mask) if item.stored else (item.ref, item.version)
    return visit.studio.caption((visit.owner, *photo, look, baseline), write)


def _source(visit: Visit, item: WardrobeItem, kept: StoredCaption) -> str:
    return f"{visit.stylist.caption_model.revision} {item.version} {kept.look or ''}"
