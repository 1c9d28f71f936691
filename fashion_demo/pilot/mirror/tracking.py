"""A store's rows whatever its tables are, and the triggers that note which of them change."""

import json
import sqlite3
from collections.abc import Iterator

from fashion_demo.pilot.mirror.packs import Record, quoted

type RowId = tuple[str, str]  # a table and a key

PHOTOS = "photos"
NOTES = "mirror_notes"  # the mirror's own, which travel like any other rows

_PHOTO_COLUMNS = ("digest", "mask")  # with `owner`, each names a row of PHOTOS
_BOOKKEEPING = f"""
CREATE TABLE IF NOT EXISTS {NOTES} (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS mirror_source (name);
CREATE TABLE IF NOT EXISTS mirror_unsent (serial INTEGER PRIMARY KEY AUTOINCREMENT, tbl, key, columns);
CREATE TABLE IF NOT EXISTS mirror_packs (name PRIMARY KEY, size);
CREATE TABLE IF NOT EXISTS mirror_rows (pack, tbl, key, PRIMARY KEY (pack, tbl, key));
CREATE INDEX IF NOT EXISTS mirror_rows_by_key ON mirror_rows (tbl, key);
"""


class Tables:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        db.executescript(_BOOKKEEPING)
        names = db.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('state', 'alembic_version')"
            " AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'mirror_*'"
        )
        self.columns: dict[str, list[str]] = {}
        self._keys: dict[str, list[str]] = {}
        for name in [*(name for (name,) in names), NOTES]:
            described = db.execute("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk, cid", [name]).fetchall()
            self.columns[name] = [column for column, _ in described]
            self._keys[name] = [column for column, in_key in described if in_key]

    def track(self) -> None:
        """Note each change in `mirror_unsent`: with the columns that it changed, or with NULL for the whole row."""
        for table, columns in self.columns.items():
            old, new = self._key(table, "old."), self._key(table, "new.")
            changed = ", ".join(f"""iif(old."{c}" IS new."{c}", NULL, '{c}')""" for c in columns)
            for event, rows in {
                "INSERT": f"SELECT '{table}', {new}, NULL",
                "DELETE": f"SELECT '{table}', {old}, NULL",
                "UPDATE": f"SELECT '{table}', {new}, iif({old} = {new}, json_array({changed}), NULL)"
                f" UNION ALL SELECT '{table}', {old}, NULL WHERE {old} != {new}",
            }.items():
                self.db.execute(
                    f'CREATE TRIGGER IF NOT EXISTS "mirror_{table}_{event}" AFTER {event} ON "{table}"'
                    f" BEGIN INSERT INTO mirror_unsent (tbl, key, columns) {rows}; END"
                )

    def unsent(self) -> dict[RowId, set[str]]:
        """The columns that were changed in each row since it was last sent."""
        rows: dict[RowId, set[str]] = {}
        for table, key, columns in self.db.execute("SELECT tbl, key, columns FROM mirror_unsent ORDER BY serial"):
            changed = filter(None, json.loads(columns)) if columns else self.columns[table]
            rows.setdefault((table, key), set()).update(changed)
        return rows

    def mark_unsent(self, row: RowId) -> None:
        self.db.execute("INSERT INTO mirror_unsent (tbl, key) VALUES (?, ?)", row)

    def last_serial(self) -> int:
        return self.db.execute("SELECT coalesce(max(serial), 0) FROM mirror_unsent").fetchone()[0]

    def ids(self, table: str) -> Iterator[RowId]:
        return ((table, key) for (key,) in self.db.execute(f'SELECT {self._key(table)} FROM "{table}"').fetchall())

    def get(self, row: RowId) -> Record | None:
        table, key = row
        query = f'SELECT {quoted(self.columns[table])} FROM "{table}" WHERE {self._where(table)}'
        values = self.db.execute(query, json.loads(key)).fetchone()
        return Record(table, key, dict(zip(self.columns[table], values, strict=True))) if values else None

    def put(self, record: Record) -> None:
        columns, places = quoted(record.values), ", ".join("?" * len(record.values))
        query = f"INSERT OR REPLACE INTO {quoted([record.table])} ({columns}) VALUES ({places})"
        self.db.execute(query, list(record.values.values()))

    def delete(self, row: RowId) -> None:
        self.db.execute(f'DELETE FROM "{row[0]}" WHERE {self._where(row[0])}', json.loads(row[1]))

    def photos_in_use(self) -> set[RowId]:
        return {
            (PHOTOS, key)
            for table, columns in self.columns.items()
            for column in _PHOTO_COLUMNS
            if table != PHOTOS and {"owner", column} <= set(columns)
            for (key,) in self.db.execute(f'SELECT json_array(owner, {column}) FROM "{table}" WHERE {column} NOT NULL')
        }

    def missing_photos(self) -> set[RowId]:
        return self.photos_in_use() - set(self.ids(PHOTOS))

    def _key(self, table: str, prefix: str = "") -> str:
        return f"json_array({', '.join(f'{prefix}"{column}"' for column in self._keys[table])})"

    def _where(self, table: str) -> str:
        return " AND ".join(f'"{column}" = ?' for column in self._keys[table])
