"""A client's own items."""

import uuid
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_STORED_PIECES
from fashion_demo.photos import Photo
from fashion_demo.store.clients import mark_changed
from fashion_demo.store.database import Store, now
from fashion_demo.store.items import Mask, StoredItem, drop_unused_photos, packed, put_mask, put_photo
from fashion_demo.store.quotas import check_room
from fashion_demo.store.schema import captions, copies, looks, pieces

GONE = "That piece is not in your wardrobe."


def add_item(
    store: Store, owner: str, client: str, photo: Photo, type_: str, description: str | None, mask: Mask | None = None
) -> tuple[StoredItem, bool]:
    """The wardrobe's item with this photo and mask, and whether it is new."""
    content = packed(photo.image)
    with store.writing() as connection:
        mark_changed(connection, owner, client)
        put_photo(connection, owner, photo.digest, lambda: content)
        item = StoredItem(
            uuid.uuid4().hex, photo.digest, photo.name, type_, description, put_mask(connection, owner, mask)
        )
        if known := _twin(connection, owner, client, item):
            return known, False
        _insert(connection, owner, client, item)
    return item, True


def list_items(store: Store, owner: str, client: str) -> list[StoredItem]:
    """Oldest first."""
    theirs = select(pieces).filter_by(owner=owner, client=client).order_by(pieces.c.created, pieces.c.id)
    with store.reading() as connection:
        return [StoredItem.of(row) for row in connection.execute(theirs)]


def corrected_items(store: Store, most: int) -> list[tuple[str, StoredItem]]:
    """The newest with a corrected trait in any wardrobe, each with its owner."""
    query = select(pieces).where(pieces.c.traits.is_not(None)).order_by(pieces.c.created.desc()).limit(most)
    with store.reading() as connection:
        return [(row.owner, StoredItem.of(row)) for row in connection.execute(query) if row.traits]


def change_item(store: Store, owner: str, client: str, id_: str, **values: Any) -> StoredItem:
    """Its type, description or traits."""
    with store.writing() as connection:
        return _change(connection, owner, client, id_, values)


def change_photo(store: Store, owner: str, client: str, id_: str, photo: Photo, mask: Mask | None) -> list[str]:
    """Returns the digests of the photos that are no longer needed."""
    with store.writing() as connection:
        put_photo(connection, owner, photo.digest, lambda: packed(photo.image))
        values = {"digest": photo.digest, "name": photo.name, "mask": put_mask(connection, owner, mask)}
        _change(connection, owner, client, id_, values)
        return drop_unused_photos(connection, owner)


def send_item(store: Store, owner: str, client: str, id_: str, to: str, keep: bool) -> StoredItem:
    """Copy an item with its caption to another client's wardrobe, or move it unless `keep`."""
    if to == client:
        raise InputError("That piece is already in this client’s wardrobe.")
    with store.writing() as connection:
        if (row := connection.execute(select(pieces).filter_by(owner=owner, client=client, id=id_)).first()) is None:
            raise InputError(GONE)
        mark_changed(connection, owner, to)
        item = replace(StoredItem.of(row), id=uuid.uuid4().hex)
        if _twin(connection, owner, to, item):
            raise InputError("That client already has this piece.")
        caption = connection.execute(select(captions).filter_by(owner=owner, client=client, item=id_)).first()
        if not keep:
            _delete(connection, owner, client, id_)
        _insert(connection, owner, to, item)
        if caption:
            connection.execute(insert(captions).values(caption._asdict() | {"client": to, "item": item.id}))
    return item


def delete_item(store: Store, owner: str, client: str, id_: str) -> list[str]:
    """Returns the digests of the photos that went with it."""
    with store.writing() as connection:
        _delete(connection, owner, client, id_)
        return drop_unused_photos(connection, owner)


def _twin(connection: Connection, owner: str, client: str, item: StoredItem) -> StoredItem | None:
    same = select(pieces).filter_by(owner=owner, client=client, digest=item.digest, mask=item.mask)
    return None if (row := connection.execute(same).first()) is None else StoredItem.of(row)


def _insert(connection: Connection, owner: str, client: str, item: StoredItem) -> None:
    check_room(connection, pieces, owner, MAX_STORED_PIECES)
    connection.execute(insert(pieces).values(owner=owner, client=client, created=now(), **asdict(item)))


def _change(connection: Connection, owner: str, client: str, id_: str, values: dict[str, Any]) -> StoredItem:
    mark_changed(connection, owner, client)
    changed = update(pieces).filter_by(owner=owner, client=client, id=id_).values(values).returning(pieces)
    if (row := connection.execute(changed).first()) is None:
        raise InputError(GONE)
    # A look follows its items for as long as they exist. A vote keeps them as they were.
    in_looks = copies.c.holder.in_(select(looks.c.id).filter_by(owner=owner, client=client))
    connection.execute(update(copies).filter_by(owner=owner, id=id_).where(in_looks).values(values))
    return StoredItem.of(row)


def _delete(connection: Connection, owner: str, client: str, id_: str) -> None:
    mark_changed(connection, owner, client)
    connection.execute(delete(pieces).filter_by(owner=owner, client=client, id=id_))
    connection.execute(delete(captions).filter_by(owner=owner, client=client, item=id_))
