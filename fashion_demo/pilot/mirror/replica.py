"""One server's SQLite store as a copy of the mirror: merging packs in, and making packs of what has changed."""

import hashlib
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fashion_demo.pilot.mirror import packs
from fashion_demo.pilot.mirror.packs import Record
from fashion_demo.pilot.mirror.tracking import NOTES, PHOTOS, RowId, Tables

type Download = Callable[[list[str]], list[Path]]

_MOST_SMALL_PACKS = 32  # of one kind; then they are joined, so that a restore has few files to fetch
_IMPORTED = "imported "  # starts the name of each note about an older format's store


@dataclass(frozen=True)
class Update:
    added: dict[str, tuple[Path, list[RowId]]]  # photos first, so that a cut-off update leaves no row without its photo
    deleted: list[str]  # photos last
    serial: int  # of the last change that it holds


class Replica:
    def __init__(self, path: Path, source: str) -> None:
        """`source` names the mirror. All that the store holds is new to one that it has not been used with."""
        self._db = sqlite3.connect(path, timeout=60, autocommit=True, check_same_thread=False)
        self._db.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = FULL")
        self._tables = Tables(self._db)
        self.format = int(self._column("SELECT version_num FROM alembic_version")[0])
        with self._transaction():
            self._tables.track()
            if self._column("SELECT name FROM mirror_source") != [source := f"{source} {self.format}"]:
                self._db.execute("DELETE FROM mirror_source")
                self._db.execute("INSERT INTO mirror_source VALUES (?)", [source])
                self._db.execute(f"DELETE FROM {NOTES}")
                self._start_over()

    def close(self) -> None:
        self._db.close()

    @property
    def packs(self) -> set[str]:
        return set(self._column("SELECT name FROM mirror_packs"))

    @property
    def has_unsent(self) -> bool:
        return self._tables.last_serial() > 0

    @property
    def imported(self) -> str:
        """The version of the older store that was last imported."""
        return "".join(self._column(f"SELECT value FROM {NOTES} WHERE name = ?", _IMPORTED))

    def merge(self, remote: set[str], download: Download) -> None:
        """Take in what other servers have sent. A column that was changed here and is not sent yet stays as it is."""
        if not remote:
            with self._transaction():
                # This note keeps one pack in any mirror, so a mirror with none is new or was wiped, and not emptied.
                self._db.execute(f"INSERT OR IGNORE INTO {NOTES} VALUES ('made', '')")
                if self.packs:
                    self._start_over()
        elif remote != (known := self.packs):
            new = sorted(remote - known)
            self._merge_packs(dict(zip(new, download(new), strict=True)), known - remote)
        self._rescue_photos(download)

    def import_older(self, older: Replica | None, version: str) -> None:
        """Apply what differs in an older release's store since it was last imported.

        `older` has been migrated to our format. None says that it is gone for good.
        """
        with self._transaction(changes_rows=True):
            before = dict(self._db.execute(f"SELECT name, value FROM {NOTES} WHERE name GLOB '{_IMPORTED}?*'"))
            unsent, serial = self._tables.unsent(), self._tables.last_serial()
            for record in older._records() if older else ():
                name = f"{_IMPORTED}{record.table} {record.key}"
                if before.pop(name, None) != (digest := hashlib.sha256(repr(record).encode()).hexdigest()[:16]):
                    self._put(record, unsent)
                    self._note(name, digest)
            self._db.executemany(f"DELETE FROM {NOTES} WHERE name = ?", ([name] for name in before))
            if older:
                gone = (name.removeprefix(_IMPORTED).partition(" ")[::2] for name in before)
                self._delete(row for row in gone if not unsent.get(row))
                for record in filter(None, map(older._tables.get, self._tables.missing_photos())):
                    self._tables.put(record)
            self._note(_IMPORTED, version)
            # They must be sent, but no column of them is ours to defend against the next import.
            self._db.execute("UPDATE mirror_unsent SET columns = '[]' WHERE serial > ?", [serial])

    def prepare(self, folder: Path) -> Update:
        """Write packs of the unsent rows, and of the other rows of the packs that those replace."""
        with self._transaction("DEFERRED"):
            rows = dict.fromkeys(self._tables.unsent())
            stale = {name for row in rows for name in self._packs_with(row)} | self._small_packs()
            rows |= dict.fromkeys(row for name in sorted(stale) for row in self._rows_in(name))
            added, known = {}, self.packs
            for kind in packs.PACK_BYTES:
                own = [row for row in rows if (row[0] == PHOTOS) == (kind == "photos")]
                own.sort(key=lambda row: row[0] == NOTES)  # last, as they say that the rows before them were sent
                for records in packs.in_packs(filter(None, map(self._tables.get, own)), kind):
                    name = packs.new_name(self.format, known, kind)
                    packs.write_pack(records, folder / name)
                    added[name] = folder / name, [(record.table, record.key) for record in records]
            deleted = sorted(stale, key=lambda name: (packs.kind_of(name) == "photos", name))
            return Update(added, deleted, self._tables.last_serial())

    def confirm(self, update: Update) -> None:
        """The mirror now has the update."""
        with self._transaction():
            self._drop_packs(update.deleted)
            for name, (path, rows) in update.added.items():
                self._add_pack(name, path, rows)
            self._db.execute("DELETE FROM mirror_unsent WHERE serial <= ?", [update.serial])

    def _merge_packs(self, new: dict[str, Path], gone: Collection[str]) -> None:
        with self._transaction(changes_rows=True):
            unsent, serial = self._tables.unsent(), self._tables.last_serial()
            held = {row for name in gone for row in self._rows_in(name)}
            self._drop_packs(gone)
            for name, path in new.items():
                rows = []
                for record in packs.read_pack(path):
                    self._put(record, unsent)
                    rows.append((record.table, record.key))
                self._add_pack(name, path, rows)
            spared = self._delete(row for row in held if not unsent.get(row) and not self._packs_with(row))
            self._db.execute("DELETE FROM mirror_unsent WHERE serial > ?", [serial])  # those changes were not ours
            for row in spared:
                self._tables.mark_unsent(row)

    def _put(self, record: Record, unsent: dict[RowId, set[str]]) -> None:
        if not unsent.get(row := (record.table, record.key)):
            self._tables.put(record)
        elif own := self._tables.get(row):
            self._tables.put(record._replace(values=record.values | {name: own.values[name] for name in unsent[row]}))

    def _delete(self, rows: Iterable[RowId]) -> list[RowId]:
        """Delete what another server deleted, except the photos that are still used here, which are returned."""
        photos: list[RowId] = []
        for row in rows:
            (photos.append if row[0] == PHOTOS else self._tables.delete)(row)
        used = self._tables.photos_in_use() if photos else set()
        for row in set(photos) - used:
            self._tables.delete(row)
        return [row for row in photos if row in used]

    def _rescue_photos(self, download: Download) -> None:
        """Take back a photo that was deleted here while another server made a look or a vote with it."""
        if any(table == PHOTOS for table, _ in self._tables.unsent()) and (missing := self._tables.missing_photos()):
            paths = download(sorted({name for row in missing for name in self._packs_with(row)}))
            with self._transaction(changes_rows=True):
                missing = self._tables.missing_photos()
                for record in (record for path in paths for record in packs.read_pack(path)):
                    if (record.table, record.key) in missing:
                        self._tables.put(record)

    def _start_over(self) -> None:
        self._drop_packs(self.packs)
        self._db.execute("DELETE FROM mirror_unsent")
        for table in self._tables.columns:
            for row in self._tables.ids(table):
                self._tables.mark_unsent(row)

    def _records(self) -> Iterator[Record]:
        rows = (row for table in self._tables.columns if table != NOTES for row in self._tables.ids(table))
        return filter(None, map(self._tables.get, rows))

    def _note(self, name: str, value: str) -> None:
        self._db.execute(f"INSERT OR REPLACE INTO {NOTES} VALUES (?, ?)", [name, value])

    def _small_packs(self) -> set[str]:
        joined = set()
        for kind, size in packs.PACK_BYTES.items():
            small = self._column("SELECT name FROM mirror_packs WHERE size < ?", size // 2)
            if len(own := [name for name in small if packs.kind_of(name) == kind]) >= _MOST_SMALL_PACKS:
                joined.update(own)
        return joined

    def _packs_with(self, row: RowId) -> list[str]:
        return self._column("SELECT pack FROM mirror_rows WHERE tbl = ? AND key = ?", *row)

    def _rows_in(self, pack: str) -> list[RowId]:
        return self._db.execute("SELECT tbl, key FROM mirror_rows WHERE pack = ?", [pack]).fetchall()

    def _add_pack(self, name: str, path: Path, rows: Iterable[RowId]) -> None:
        self._db.execute("INSERT INTO mirror_packs VALUES (?, ?)", [name, path.stat().st_size])
        self._db.executemany("INSERT INTO mirror_rows VALUES (?, ?, ?)", ((name, *row) for row in rows))

    def _drop_packs(self, names: Iterable[str]) -> None:
        for name in names:
            self._db.execute("DELETE FROM mirror_packs WHERE name = ?", [name])
            self._db.execute("DELETE FROM mirror_rows WHERE pack = ?", [name])

    def _column(self, query: str, *values: object) -> list[str]:
        return [value for (value,) in self._db.execute(query, values)]

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE", changes_rows: bool = False) -> Iterator[None]:
        self._db.execute(f"BEGIN {mode}")
        try:
            if changes_rows:
                self._db.execute("UPDATE state SET changes = changes + 1")  # see Store.outside_changes
            yield
            self._db.execute("COMMIT")
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")
