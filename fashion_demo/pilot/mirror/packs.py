"""A pack: some of the store's rows, in an SQLite file of their own."""

import sqlite3
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

# Changing one row sends its whole pack again, so rows that are edited go in small ones.
PACK_BYTES = frozendict({"photos": 4_000_000, "rows": 250_000})


class Record(NamedTuple):
    table: str
    key: str  # the primary key's values, as a JSON list
    values: dict[str, Any]


def folder_of(format_: int) -> str:
    return f"format-{format_}"


def new_name(format_: int, others: Iterable[str], kind: str) -> str:
    """A name that sorts after all the others, so that the newest copy of a row is read last."""
    number = 1 + max((int(Path(name).name.partition("-")[0]) for name in others), default=0)
    return f"{folder_of(format_)}/{number:08}-{uuid.uuid4().hex[:12]}.{kind}.sqlite"


def kind_of(name: str) -> str:
    return name.split(".")[-2]


def in_packs(records: Iterable[Record], kind: str) -> Iterator[list[Record]]:
    pack: list[Record] = []
    size = 0
    for record in records:
        pack.append(record)
        size += len(record.key) + sum(len(v) if isinstance(v, bytes | str) else 8 for v in record.values.values())
        if size >= PACK_BYTES[kind]:
            yield pack
            pack, size = [], 0
    if pack:
        yield pack


def write_pack(records: Iterable[Record], path: Path) -> None:
    with closing(sqlite3.connect(":memory:")) as pack:
        pack.execute("PRAGMA page_size = 512")
        for table, key, values in records:
            pack.execute(f'CREATE TABLE IF NOT EXISTS "{table}" (mirror_key, {quoted(values)})')
            pack.execute(f'INSERT INTO "{table}" VALUES (?{", ?" * len(values)})', [key, *values.values()])
        pack.commit()
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pack.serialize())


def read_pack(path: Path) -> Iterator[Record]:
    with closing(sqlite3.connect(path)) as pack:
        pack.row_factory = sqlite3.Row
        if not (tables := pack.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()):
            raise sqlite3.DatabaseError(f"{path.name} is empty")
        for (table,) in tables:
            for values in map(dict, pack.execute(f"SELECT * FROM {quoted([table])}")):
                yield Record(table, values.pop("mirror_key"), values)


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name.replace('"', '""')}"' for name in names)
