"""Named selections of a client's looks."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_LOOKBOOKS, MAX_NAME, checked_name, checked_text
from fashion_demo.store.clients import check_client
from fashion_demo.store.database import Store, now
from fashion_demo.store.quotas import check_room
from fashion_demo.store.schema import lookbooks, looks

GONE = "That lookbook has been deleted."


@dataclass(frozen=True)
class StoredLookbook:
    id: str
    name: str
    stylist: str | None  # the name on the cover
    looks: list[str]  # ids, in the order of the client's looks
    scores: bool  # whether to print scores and reasons


def list_lookbooks(store: Store, owner: str, client: str) -> list[StoredLookbook]:
    """Oldest first."""
    with store.reading() as connection:
        return _read(connection, owner, client)


def add_lookbook(
    store: Store, owner: str, client: str, name: str | None, look_ids: Sequence[str] = ()
) -> StoredLookbook:
    with store.writing() as connection:
        check_client(connection, owner, client)
        return _insert(connection, owner, client, checked_text(name, MAX_NAME, "name"), look_ids)


def change_lookbook(store: Store, owner: str, client: str, id_: str, **values: Any) -> None:
    """Its name, stylist or scores."""
    if "name" in values:
        values["name"] = checked_name(values["name"], "lookbook")
    if "stylist" in values:
        values["stylist"] = checked_text(values["stylist"], MAX_NAME, "name")
    with store.writing() as connection:
        changed = update(lookbooks).filter_by(owner=owner, client=client, id=id_).values(values)
        if not connection.execute(changed).rowcount:
            raise InputError(GONE)


def include_look(store: Store, owner: str, client: str, id_: str, look: str, included: bool) -> None:
    with store.writing() as connection:
        for book in _read(connection, owner, client):
            if book.id == id_:
                return _set_looks(connection, id_, [other for other in book.looks if other != look] + [look] * included)
        raise InputError(GONE)


def delete_lookbook(store: Store, owner: str, client: str, id_: str) -> None:
    """Its looks stay."""
    with store.writing() as connection:
        connection.execute(delete(lookbooks).filter_by(owner=owner, client=client, id=id_))


def file_look(connection: Connection, owner: str, client: str, id_: str | None, look: str) -> None:
    """Put a new look in this lookbook, or else the client's first, which is made if need be."""
    books = _read(connection, owner, client) or [_insert(connection, owner, client, None, ())]
    book = next((book for book in books if book.id == id_), books[0])
    _set_looks(connection, book.id, [*book.looks, look])


def _read(connection: Connection, owner: str, client: str) -> list[StoredLookbook]:
    mine = {"owner": owner, "client": client}
    order = connection.scalars(select(looks.c.id).filter_by(**mine).order_by(looks.c.position)).all()
    books = []
    for row in connection.execute(select(lookbooks).filter_by(**mine).order_by(lookbooks.c.created)):
        chosen = set(row.looks)
        books.append(StoredLookbook(row.id, row.name, row.stylist, [id_ for id_ in order if id_ in chosen], row.scores))
    return books


def _insert(
    connection: Connection, owner: str, client: str, name: str | None, look_ids: Sequence[str]
) -> StoredLookbook:
    check_room(connection, lookbooks, owner, MAX_LOOKBOOKS)
    signed = select(lookbooks.c.stylist).filter_by(owner=owner).where(lookbooks.c.stylist.is_not(None))
    stylist = connection.scalar(signed.order_by(lookbooks.c.created.desc()).limit(1))
    count = len(_read(connection, owner, client))
    name = name or (f"Lookbook {count + 1}" if count else "Lookbook")
    book = StoredLookbook(uuid.uuid4().hex, name, stylist, list(look_ids), scores=False)
    connection.execute(insert(lookbooks).values(owner=owner, client=client, created=now(), **asdict(book)))
    return book


def _set_looks(connection: Connection, id_: str, look_ids: list[str]) -> None:
    connection.execute(update(lookbooks).filter_by(id=id_).values(looks=look_ids))
