"""Stored items with their photos and masks, which wardrobes, looks and votes all hold."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select

from fashion_demo.errors import InputError
from fashion_demo.photos import Photo
from fashion_demo.store.database import Store
from fashion_demo.store.quotas import check_space
from fashion_demo.store.schema import copies, photos, pieces
lazy from fashion_demo.items import Item
lazy from fashion_demo.stylist import Stylist

type Mask = NDArray[np.float32]
type Opener = Callable[[StoredItem], Photo]


@dataclass(frozen=True)
class StoredItem:
    id: str
    digest: str  # of the photo
    name: str
    type: str
    description: str | None
    mask: str | None = None  # the digest of a mask to use in place of the segmenter's
    traits: dict[str, Any] | None = field(default=None, hash=False)  # the stylist's corrections

    @property
    def content(self) -> tuple[str, ...]:
        """All that a model sees of it. Votes' ids are made from this, so a plain item's must never change."""
        extras = (self.mask or "", repr(sorted((self.traits or {}).items()))) if self.mask or self.traits else ()
        return self.digest, self.type, self.description or "", *extras

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        return cls(*(getattr(row, column.name) for column in fields(cls)))


def encode(stylist: Stylist, store: Store, owner: str, item: StoredItem) -> Item:
    """The item as the models know it."""
    photo, mask = open_photo(store, owner, item), open_mask(store, owner, item)
    return stylist.item(photo, item.type, item.description, mask=mask, traits=item.traits)


def packed(image: Image.Image) -> bytes:
    """Lossless, so that a replay sees the very same pixels. The loader has left EXIF and GPS data behind."""
    content = io.BytesIO()
    image.save(content, "WEBP", lossless=True, quality=0, method=0)
    return content.getvalue()


def photo_bytes(store: Store, owner: str, digest: str) -> bytes:
    with store.reading() as connection:
        content = connection.scalar(select(photos.c.content).filter_by(owner=owner, digest=digest))
    if content is None:
        raise InputError("That photo has been deleted.")
    return bytes(content)


def open_photo(store: Store, owner: str, item: StoredItem) -> Photo:
    return Photo(item.name, Image.open(io.BytesIO(photo_bytes(store, owner, item.digest))).convert("RGB"))


def open_mask(store: Store, owner: str, item: StoredItem) -> Mask | None:
    if item.mask is None:
        return None
    return np.asarray(Image.open(io.BytesIO(photo_bytes(store, owner, item.mask))).convert("L"), np.float32) / 255


def put_photo(connection: Connection, owner: str, digest: str, content: Callable[[], bytes]) -> None:
    if not connection.scalar(select(photos.c.size).filter_by(owner=owner, digest=digest)):
        check_space(connection, owner, len(new := content()))
        connection.execute(insert(photos).values(owner=owner, digest=digest, size=len(new), content=new))


def put_mask(connection: Connection, owner: str, mask: Mask | None) -> str | None:
    """Returns its digest."""
    if mask is None:
        return None
    image = Image.fromarray((255 * mask).round().astype(np.uint8))
    digest = hashlib.sha256(b"mask" + repr(image.size).encode() + image.tobytes()).hexdigest()
    put_photo(connection, owner, digest, partial(packed, image))
    return digest


def put_copies(connection: Connection, owner: str, holder: str, items: Sequence[StoredItem], open_: Opener) -> None:
    """Only the catalogue's photos can be new here, and they have no stored masks."""

    def content(item: StoredItem) -> bytes:
        return packed(open_(item).image)

    for position, item in enumerate(items):
        put_photo(connection, owner, item.digest, partial(content, item))
        connection.execute(insert(copies).values(holder=holder, position=position, owner=owner, **asdict(item)))


def read_copies(connection: Connection, which: ColumnElement[bool]) -> dict[str, list[StoredItem]]:
    """Each holder's items, in order."""
    held = defaultdict(list)
    for row in connection.execute(select(copies).where(which).order_by(copies.c.position)):
        held[row.holder].append(StoredItem.of(row))
    return held


def drop_unused_photos(connection: Connection, owner: str) -> list[str]:
    """Returns their digests."""
    unused = [
        photos.c.digest.not_in(select(column).where(table.c.owner == owner, column.is_not(None)))
        for table in (pieces, copies)
        for column in (table.c.digest, table.c.mask)
    ]
    return list(connection.scalars(delete(photos).where(photos.c.owner == owner, *unused).returning(photos.c.digest)))
