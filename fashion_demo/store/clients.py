"""A stylist's clients. Each has a wardrobe, a brief, looks and lookbooks."""

import uuid
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_CLIENTS, checked_name
from fashion_demo.store import schema
from fashion_demo.store.database import Store, now
from fashion_demo.store.items import drop_unused_photos
from fashion_demo.store.quotas import check_room
from fashion_demo.store.schema import clients, copies, looks

# Everyone starts with this client. It gets its row with the first write, so that a mere visit stores nothing.
FIRST, UNNAMED = "first", "My first client"
GONE = "That client has been deleted."


@dataclass(frozen=True)
class Client:
    id: str
    name: str
    brief: dict[str, Any] | None = None
    stamp: str = ""


def list_clients(store: Store, owner: str) -> list[Client]:
    """Oldest first, and never none."""
    with store.reading() as connection:
        rows = connection.execute(select(clients).filter_by(owner=owner).order_by(clients.c.created, clients.c.id))
        return [Client(row.id, row.name, row.brief, row.stamp) for row in rows] or [Client(FIRST, UNNAMED)]


def add_client(store: Store, owner: str, name: str) -> Client:
    name = checked_name(name, "client")
    with store.writing() as connection:
        if not _ids(connection, owner):
            _insert(connection, owner, UNNAMED, FIRST)
        return _insert(connection, owner, name)


def change_client(store: Store, owner: str, id_: str, **values: Any) -> None:
    """Its name or its brief."""
    if "name" in values:
        values["name"] = checked_name(values["name"], "client")
    with store.writing() as connection:
        check_client(connection, owner, id_)
        connection.execute(update(clients).filter_by(owner=owner, id=id_).values(values))


def delete_client(store: Store, owner: str, id_: str) -> list[str]:
    """With all that is theirs. Returns the digests of the photos that went."""
    with store.writing() as connection:
        check_client(connection, owner, id_)
        theirs = select(looks.c.id).filter_by(owner=owner, client=id_)
        connection.execute(delete(copies).where(copies.c.holder.in_(theirs)))
        for table in (table for table in schema.metadata.tables.values() if "client" in table.c):
            connection.execute(delete(table).filter_by(owner=owner, client=id_))
        connection.execute(delete(clients).filter_by(owner=owner, id=id_))
        start_afresh(connection, owner)
        gone = drop_unused_photos(connection, owner)
    store.scrub()
    return gone


def start_afresh(connection: Connection, owner: str) -> None:
    """Whoever has no client left gets one with a new id, so that uploads still on their way to the old are refused."""
    if not _ids(connection, owner):
        connection.execute(insert(clients).values(_row(owner, UNNAMED, uuid.uuid4().hex)))


def check_client(connection: Connection, owner: str, id_: str) -> None:
    """Every write to what is a client's starts with this."""
    if id_ not in (known := _ids(connection, owner)):
        if known or id_ != FIRST:
            raise InputError(GONE)
        _insert(connection, owner, UNNAMED, FIRST)


def mark_changed(connection: Connection, owner: str, id_: str) -> None:
    """Tell every server that this client's wardrobe is no longer as they read it."""
    check_client(connection, owner, id_)
    connection.execute(update(clients).filter_by(owner=owner, id=id_).values(stamp=uuid.uuid4().hex))


def _ids(connection: Connection, owner: str) -> list[str]:
    return list(connection.scalars(select(clients.c.id).filter_by(owner=owner)))


def _row(owner: str, name: str, id_: str) -> dict[str, Any]:
    return {"owner": owner, "id": id_, "name": name, "stamp": "", "created": now()}


def _insert(connection: Connection, owner: str, name: str, id_: str | None = None) -> Client:
    check_room(connection, clients, owner, MAX_CLIENTS)
    client = Client(id_ or uuid.uuid4().hex, name)
    connection.execute(insert(clients).values(_row(owner, name, client.id)))
    return client
