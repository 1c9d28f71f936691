"""A client's saved looks."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_LOOKS, MAX_NAME, MAX_NOTE, checked_name, checked_text
from fashion_demo.store.clients import check_client
from fashion_demo.store.database import Store, now
from fashion_demo.store.items import Opener, StoredItem, drop_unused_photos, put_copies, read_copies
from fashion_demo.store.lookbooks import file_look
from fashion_demo.store.quotas import check_room
from fashion_demo.store.schema import copies, looks

GONE = "That look is not among your saved looks."


@dataclass(frozen=True)
class Look:
    id: str
    name: str
    note: str | None
    score: float  # when it was saved
    reason: str
    pieces: list[StoredItem]


@dataclass(frozen=True)
class ScoredOutfit:
    items: Sequence[StoredItem]
    open: Opener
    score: float
    reason: str


def add_look(
    store: Store, owner: str, client: str, name: str | None, outfit: ScoredOutfit, lookbook: str | None = None
) -> Look:
    """At the end of the client's looks, and in this lookbook or else their first."""
    name = checked_text(name, MAX_NAME, "name")
    with store.writing() as connection:
        check_client(connection, owner, client)
        check_room(connection, looks, owner, MAX_LOOKS)
        others = connection.execute(select(looks.c.name, looks.c.position).filter_by(owner=owner, client=client)).all()
        taken, position = {row.name for row in others}, 1 + max((row.position for row in others), default=-1)
        name = name or next(f"Look {n}" for n in range(len(others) + 1, 2 * MAX_LOOKS + 2) if f"Look {n}" not in taken)
        look = Look(uuid.uuid4().hex, name, None, outfit.score, outfit.reason, list(outfit.items))
        place = {"owner": owner, "client": client, "position": position, "created": now()}
        connection.execute(insert(looks).values(id=look.id, name=name, score=look.score, reason=look.reason, **place))
        put_copies(connection, owner, look.id, outfit.items, outfit.open)
        file_look(connection, owner, client, lookbook, look.id)
    return look


def replace_outfit(store: Store, owner: str, client: str, id_: str, outfit: ScoredOutfit) -> list[str]:
    """The look keeps its name, note and place. Returns the digests of the photos that are no longer needed."""
    with store.writing() as connection:
        _change(connection, owner, client, id_, {"score": outfit.score, "reason": outfit.reason})
        connection.execute(delete(copies).filter_by(holder=id_))
        put_copies(connection, owner, id_, outfit.items, outfit.open)
        return drop_unused_photos(connection, owner)


def list_looks(store: Store, owner: str, client: str) -> list[Look]:
    """In the stylist's order."""
    theirs = select(looks).filter_by(owner=owner, client=client)
    with store.reading() as connection:
        rows = connection.execute(theirs.order_by(looks.c.position, looks.c.created)).all()
        held = read_copies(connection, copies.c.holder.in_([row.id for row in rows]))
    return [Look(row.id, row.name, row.note, row.score, row.reason, held[row.id]) for row in rows]


def annotate_look(
    store: Store, owner: str, client: str, id_: str, name: str | None = None, note: str | None = None
) -> None:
    """None leaves the name or the note as it was."""
    values: dict[str, Any] = {"id": id_}
    if name is not None:
        values["name"] = checked_name(name, "look")
    if note is not None:
        values["note"] = checked_text(note, MAX_NOTE, "note")
    with store.writing() as connection:
        _change(connection, owner, client, id_, values)


def move_look(store: Store, owner: str, client: str, id_: str, position: int) -> None:
    """To this place among the client's looks, counted from 0."""
    theirs = select(looks.c.id, looks.c.position).filter_by(owner=owner, client=client)
    with store.writing() as connection:
        before = {row.id: row.position for row in connection.execute(theirs.order_by(looks.c.position))}
        if id_ not in before:
            raise InputError(GONE)
        order = [other for other in before if other != id_]
        order.insert(max(0, min(position, len(order))), id_)
        for place, look in enumerate(order):
            if before[look] != place:
                _change(connection, owner, client, look, {"position": place})


def delete_look(store: Store, owner: str, client: str, id_: str) -> list[str]:
    """Returns the digests of the photos that went with it."""
    with store.writing() as connection:
        if connection.execute(delete(looks).filter_by(owner=owner, client=client, id=id_)).rowcount:
            connection.execute(delete(copies).filter_by(holder=id_))
        return drop_unused_photos(connection, owner)


def _change(connection: Connection, owner: str, client: str, id_: str, values: dict[str, Any]) -> None:
    if not connection.execute(update(looks).filter_by(owner=owner, client=client, id=id_).values(values)).rowcount:
        raise InputError(GONE)
