"""A visitor's own pieces."""

import uuid
from dataclasses import asdict
from typing import Any

from sqlalchemy import delete, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_STORED_PIECES
from fashion_demo.photos import Photo
from fashion_demo.store.database import Store, now
from fashion_demo.store.items import StoredItem, check_room, drop_unused_photos, packed, put_photo
from fashion_demo.store.schema import pieces


def add_piece(store: Store, owner: str, photo: Photo, type_: str, description: str | None) -> tuple[StoredItem, bool]:
    """The wardrobe's piece with this photo, and whether it is new."""
    content = packed(photo)
    with store.writing() as connection:
        if known := connection.execute(select(pieces).filter_by(owner=owner, digest=photo.digest)).first():
            return StoredItem.of(known), False
        check_room(connection, pieces, owner, MAX_STORED_PIECES)
        piece = StoredItem(uuid.uuid4().hex, photo.digest, photo.name, type_, description)
        put_photo(connection, owner, photo.digest, lambda: content)
        connection.execute(insert(pieces).values(owner=owner, created=now(), **asdict(piece)))
    return piece, True


def list_pieces(store: Store, owner: str) -> list[StoredItem]:
    """Oldest first."""
    with store.reading() as connection:
        rows = connection.execute(select(pieces).filter_by(owner=owner).order_by(pieces.c.created, pieces.c.id))
        return [StoredItem.of(row) for row in rows]


def change_piece(store: Store, owner: str, id_: str, **values: Any) -> StoredItem:
    with store.writing() as connection:
        changed = update(pieces).filter_by(owner=owner, id=id_).values(**values).returning(pieces)
        if (row := connection.execute(changed).first()) is None:
            raise InputError("That piece is not in your wardrobe.")
        return StoredItem.of(row)


def delete_piece(store: Store, owner: str, id_: str) -> list[str]:
    """Returns the digests of the photos that went with it."""
    with store.writing() as connection:
        connection.execute(delete(pieces).filter_by(owner=owner, id=id_))
        return drop_unused_photos(connection, owner)


def captions_of(store: Store, owner: str, id_: str) -> dict[str, str]:
    """With any corrections; empty if the piece was never captioned."""
    with store.reading() as connection:
        return connection.scalar(select(pieces.c.captions).filter_by(owner=owner, id=id_)) or {}


def list_captions(store: Store, owner: str) -> list[tuple[StoredItem, dict[str, str]]]:
    """The captioned dresses, oldest first, with any corrections."""
    captioned = select(pieces).filter_by(owner=owner).where(pieces.c.captions.is_not(None))
    with store.reading() as connection:
        return [(StoredItem.of(row), row.captions) for row in connection.execute(captioned.order_by(pieces.c.created))]
