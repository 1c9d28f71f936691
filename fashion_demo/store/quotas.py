"""How much one visitor may store, and all guests together."""

from sqlalchemy import ColumnElement, Connection, Table, func, select

from fashion_demo import limits
from fashion_demo.errors import InputError
from fashion_demo.store.schema import photos

_GUEST = "guest:"
_FULL = "This server has no more room for guests. Delete something, or ask its owner for a login."


def check_room(connection: Connection, table: Table, owner: str, limit: int) -> None:
    """For one more row."""

    def count(whose: ColumnElement[bool]) -> int:
        return connection.scalar(select(func.count()).select_from(table).where(whose)) or 0

    if count(table.c.owner == owner) >= limit:
        raise InputError(f"You have {limit:,} {table.name}, which is the most that one visitor may store.")
    if owner.startswith(_GUEST) and count(table.c.owner.startswith(_GUEST)) >= limits.MAX_GUEST_ROWS:
        raise InputError(_FULL)


def check_space(connection: Connection, owner: str, size: int) -> None:
    """For one more photo, of so many bytes."""

    def megabytes(whose: ColumnElement[bool]) -> float:
        return (size + (connection.scalar(select(func.sum(photos.c.size)).where(whose)) or 0)) / 1e6

    if megabytes(photos.c.owner == owner) > (most := limits.MAX_STORED_MEGABYTES):
        raise InputError(f"Your photos fill the {most:,} MB that you may store. Delete some first.")
    if owner.startswith(_GUEST) and megabytes(photos.c.owner.startswith(_GUEST)) > limits.MAX_GUEST_MEGABYTES:
        raise InputError(_FULL)
