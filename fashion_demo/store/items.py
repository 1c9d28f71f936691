"""Stored pieces and their photos, which wardrobes, looks and votes all hold."""

import io
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from PIL import Image
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_STORED_MEGABYTES
from fashion_demo.photos import Photo
from fashion_demo.store.database import Store
from fashion_demo.store.schema import copies, photos, pieces


@dataclass(frozen=True)
class StoredItem:
    id: str
    digest: str
    name: str
    type: str
    description: str | None

    @property
    def content(self) -> tuple[str, str, str]:
        """All that a model sees of it."""
        return self.digest, self.type, self.description or ""

    @classmethod
    def of(cls, row: Row[Any]) -> Self:
        return cls(*(getattr(row, field.name) for field in fields(cls)))


Opener = Callable[[StoredItem], Photo]


def packed(photo: Photo) -> bytes:
    """Lossless, so that a replay sees the very same pixels. The loader has left EXIF and GPS data behind."""
    content = io.BytesIO()
    photo.image.save(content, "WEBP", lossless=True, quality=0, method=0)
    return content.getvalue()


def photo_bytes(store: Store, owner: str, digest: str) -> bytes:
    with store.reading() as connection:
        content = connection.scalar(select(photos.c.content).filter_by(owner=owner, digest=digest))
    if content is None:
        raise InputError("That photo has been deleted.")
    return bytes(content)


def open_photo(store: Store, owner: str, piece: StoredItem) -> Photo:
    return Photo(piece.name, Image.open(io.BytesIO(photo_bytes(store, owner, piece.digest))).convert("RGB"))


def put_photo(connection: Connection, owner: str, digest: str, content: Callable[[], bytes]) -> None:
    if connection.scalar(select(photos.c.size).filter_by(owner=owner, digest=digest)):
        return
    new = content()
    used = connection.scalar(select(func.sum(photos.c.size)).filter_by(owner=owner)) or 0
    if used + len(new) > MAX_STORED_MEGABYTES * 1e6:
        raise InputError(f"Your photos fill the {MAX_STORED_MEGABYTES:,} MB that you may store. Delete some first.")
    connection.execute(insert(photos).values(owner=owner, digest=digest, size=len(new), content=new))


def put_copies(connection: Connection, owner: str, holder: str, kept: Sequence[StoredItem], open_: Opener) -> None:
    for position, piece in enumerate(kept):
        put_photo(connection, owner, piece.digest, lambda piece=piece: packed(open_(piece)))  # type: ignore[misc]
        connection.execute(insert(copies).values(holder=holder, position=position, owner=owner, **asdict(piece)))


def read_copies(connection: Connection, which: ColumnElement[bool]) -> dict[str, list[StoredItem]]:
    """Each holder's pieces, in order."""
    held = defaultdict(list)
    for row in connection.execute(select(copies).where(which).order_by(copies.c.position)):
        held[row.holder].append(StoredItem.of(row))
    return held


def drop_unused_photos(connection: Connection, owner: str) -> list[str]:
    unused = [
        photos.c.digest.not_in(select(table.c.digest).where(table.c.owner == owner)) for table in (pieces, copies)
    ]
    return list(connection.scalars(delete(photos).where(photos.c.owner == owner, *unused).returning(photos.c.digest)))


def check_room(connection: Connection, table: Any, owner: str, limit: int) -> None:
    if (connection.scalar(select(func.count()).select_from(table).filter_by(owner=owner)) or 0) >= limit:
        raise InputError(f"You have {limit:,} {table.name}, which is the most that one visitor may store.")
