"""A visitor's saved looks."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_LOOKS, MAX_NAME, MAX_NOTE, checked_text
from fashion_demo.store.database import Store, now
from fashion_demo.store.items import Opener, StoredItem, check_room, drop_unused_photos, put_copies, read_copies
from fashion_demo.store.schema import copies, looks

_GONE = "That look is not among your saved looks."


@dataclass(frozen=True)
class Look:
    id: str
    name: str
    note: str | None
    score: float
    reason: str
    pieces: list[StoredItem]


def save_look(
    store: Store, owner: str, name: str | None, pieces: Sequence[StoredItem], open_: Opener, score: float, reason: str
) -> Look:
    name = checked_text(name, MAX_NAME, "name")
    with store.writing() as connection:
        check_room(connection, looks, owner, MAX_LOOKS)
        taken = set(connection.scalars(select(looks.c.name).filter_by(owner=owner)))
        name = name or next(f"Look {n}" for n in range(len(taken) + 1, 2 * MAX_LOOKS + 2) if f"Look {n}" not in taken)
        look = Look(uuid.uuid4().hex, name, None, score, reason, list(pieces))
        connection.execute(
            insert(looks).values(id=look.id, owner=owner, name=name, score=score, reason=reason, created=now())
        )
        put_copies(connection, owner, look.id, pieces, open_)
    return look


def list_looks(store: Store, owner: str, ids: Sequence[str] | None = None) -> list[Look]:
    """Oldest first: all of them, or those with these ids."""
    mine = select(looks).filter_by(owner=owner).where(*([] if ids is None else [looks.c.id.in_(ids)]))
    with store.reading() as connection:
        rows = connection.execute(mine.order_by(looks.c.created)).all()
        held = read_copies(connection, copies.c.holder.in_([row.id for row in rows]))
    return [Look(row.id, row.name, row.note, row.score, row.reason, held[row.id]) for row in rows]


def find_look(store: Store, owner: str, id_: str) -> Look:
    for look in list_looks(store, owner, [id_]):
        return look
    raise InputError(_GONE)


def annotate_look(store: Store, owner: str, id_: str, name: str, note: str) -> None:
    values = {"name": checked_text(name, MAX_NAME, "name"), "note": checked_text(note, MAX_NOTE, "note")}
    if not values["name"]:
        raise InputError("A look needs a name.")
    with store.writing() as connection:
        if not connection.execute(update(looks).filter_by(owner=owner, id=id_).values(values)).rowcount:
            raise InputError(_GONE)


def delete_look(store: Store, owner: str, id_: str) -> list[str]:
    """Returns the digests of the photos that went with it."""
    with store.writing() as connection:
        if connection.execute(delete(looks).filter_by(owner=owner, id=id_)).rowcount:
            connection.execute(delete(copies).filter_by(holder=id_))
        return drop_unused_photos(connection, owner)
