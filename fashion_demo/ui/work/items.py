"""Adding, correcting and deleting a client's items."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from fashion_demo.items import Item, checked_corrections
from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.photos import Photo
from fashion_demo.store import wardrobes
from fashion_demo.store.items import Mask
from fashion_demo.taxonomy import parse_type
from fashion_demo.ui.studio import NeedsType
from fashion_demo.ui.visit import Visit

WHOLE_PHOTO = np.ones((1, 1), np.float32)

_SAME_PART = 0.5  # two masks' intersection over their union


class Added(NamedTuple):
    ref: str
    new: bool


def add(visit: Visit, photo: Photo, type_: str | None = None, description: str | None = None) -> Added:
    """The photo's main item, or the one of that type. Raises `NeedsType` if it seems to show no clothes."""
    type_, description = type_ and parse_type(type_), checked_text(description, MAX_NOTE, "description")
    if (earlier := _from_photo(visit, photo)) and not type_:
        return Added(earlier[0], False)
    with visit.studio.looking_at(photo):
        encoded = visit.stylist.item(photo, type_, description)
    return _keep(visit, photo, encoded, with_mask=bool(earlier))


def add_all(visit: Visit, photo: Photo) -> list[Added]:
    """Each item of a worn outfit or a flat-lay."""
    earlier = _from_photo(visit, photo)
    try:
        with visit.studio.looking_at(photo):
            found = visit.stylist.pieces(photo)
    except NeedsType:
        if earlier:  # she has already said what it is
            return [Added(earlier[0], False)]
        raise
    if len(found) == 1:
        return [add(visit, photo)]
    return list({added.ref: added for added in (_keep(visit, photo, item, with_mask=True) for item in found)}.values())


def change(
    visit: Visit,
    ref: str,
    type_: str | None = None,
    description: str | None = None,
    traits: Mapping[str, Any] | None = None,
) -> None:
    """None leaves a value as it was. A trait that is empty goes back to the model's reading."""
    stored = visit.own(ref)
    values: dict[str, Any] = {"type": parse_type(type_)} if type_ else {}
    if description is not None:
        values["description"] = checked_text(description, MAX_NOTE, "description")
    if traits is not None:
        given = {trait: value for trait, value in {**(stored.traits or {}), **traits}.items() if value}
        values["traits"] = dict(checked_corrections(given)) or None
    if values:
        wardrobes.change_item(*visit.scope, ref, **values)
        _read_again(visit, ref)


def set_photo(visit: Visit, ref: str, photo: Photo, mask: Mask | None = None) -> None:
    """The item keeps all else. Without a mask, the segmenter finds the item of its type."""
    visit.studio.forget_photos(wardrobes.change_photo(*visit.scope, visit.own(ref).id, photo, mask))
    _read_again(visit, ref)


def set_mask(visit: Visit, ref: str, mask: Mask | None) -> None:
    set_photo(visit, ref, visit.item(ref).open(), mask)


def retouch(visit: Visit, ref: str, x: float, y: float) -> None:
    photo, (encoded,) = visit.item(visit.own(ref).id).open(), visit.encoded([ref])
    visit.studio.make_way()
    set_photo(visit, ref, photo, visit.stylist.retouch(photo, encoded.mask, x, y))


def turn(visit: Visit, ref: str) -> None:
    """A quarter turn clockwise."""
    item = visit.item(ref)
    photo, mask = item.open(), item.open_mask()
    turned = Photo(photo.name, photo.image.transpose(Image.Transpose.ROTATE_270))
    set_photo(visit, ref, turned, None if mask is None else np.rot90(mask, -1))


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


def _from_photo(visit: Visit, photo: Photo) -> list[str]:
    return [item.ref for item in visit.mine.all() if item.stored and item.stored.digest == photo.digest]


def _keep(visit: Visit, photo: Photo, encoded: Item, with_mask: bool) -> Added:
    """Unless the wardrobe already has this part of the photo."""
    for ref in _from_photo(visit, photo):
        masks = visit.encoded([ref])[0].mask, encoded.mask
        if np.minimum(*masks).sum() > _SAME_PART * np.maximum(*masks).sum():
            return Added(ref, False)
    mask = encoded.mask if with_mask else None
    stored, new = wardrobes.add_item(*visit.scope, photo, encoded.type, encoded.description, mask)
    visit.reload()
    if new:
        visit.mine.put(visit.item(stored.id), encoded)
    return Added(stored.id, new)


def _read_again(visit: Visit, ref: str) -> None:
    visit.reload()
    item = visit.item(ref)
    visit.mine.put(item, visit.studio.encoded(item))
