"""Adding, correcting and deleting a client's items."""

from typing import Any

from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.photos import Photo
from fashion_demo.store import wardrobes
from fashion_demo.store.items import StoredItem
from fashion_demo.taxonomy import parse_type
from fashion_demo.ui.visit import Visit


def add(visit: Visit, photo: Photo, type_: str | None = None, description: str | None = None) -> tuple[str, bool]:
    """Store a photo, with its detected type unless one is given. Returns its ref, and whether it is new."""
    description, scope = checked_text(description, MAX_NOTE, "description"), visit.scope
    visit.studio.make_way()
    encoded = visit.stylist.item(photo, type_, description)
    stored, new = wardrobes.add_item(*scope, photo, encoded.type, description)
    visit.reload()
    if new:
        visit.mine.put(visit.item(stored.id), encoded)
    return stored.id, new


def change(visit: Visit, ref: str, type_: str | None = None, description: str | None = None) -> StoredItem:
    """None leaves a value as it was."""
    values: dict[str, Any] = {"type": parse_type(type_) if type_ else visit.own(ref).type}
    if description is not None:
        values["description"] = checked_text(description, MAX_NOTE, "description")
    stored = wardrobes.change_item(*visit.scope, ref, **values)
    _read_again(visit, ref)
    return stored


def send(visit: Visit, ref: str, to: str, keep: bool) -> str:
    """Copy it to another client, or move it unless `keep`. Returns its ref there."""
    sent = wardrobes.send_item(*visit.scope, ref, to, keep)
    visit.reload()
    return sent.id


def restore(visit: Visit, ref: str) -> str:
    """Put a look's copy of a deleted item back in the wardrobe."""
    item, (copy,) = visit.item(ref), visit.stored([ref])
    stored, new = wardrobes.add_item(*visit.scope, item.open(), copy.type, copy.description, item.open_mask())
    if new and copy.traits:
        wardrobes.change_item(*visit.scope, stored.id, traits=copy.traits)
    _read_again(visit, stored.id)
    return stored.id


def delete(visit: Visit, ref: str) -> None:
    visit.studio.forget_photos(wardrobes.delete_item(*visit.scope, visit.item(ref).ref))
    visit.reload()


def _read_again(visit: Visit, ref: str) -> None:
    visit.reload()
    item = visit.item(ref)
    visit.mine.put(item, visit.studio.encoded(item))
