"""The database: SQLite under the home folder, or PostgreSQL by URL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, create_engine, event, inspect, make_url, select, text, update
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from fashion_demo.errors import StoreError
from fashion_demo.paths import home
from fashion_demo.store import schema


def default_path() -> Path:
    return home() / "store" / "store.sqlite"


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


class Store:
    def __init__(self, url: str | None = None) -> None:
        try:
            address = make_url(url) if url else make_url("sqlite://").set(database=str(default_path()))
        except ArgumentError, ValueError:
            raise StoreError("The database URL is not of the form postgresql://user:password@host/name.") from None
        if address.drivername in ("postgres", "postgresql"):
            address = address.set(drivername="postgresql+psycopg")
        if address.drivername not in ("sqlite", "postgresql+psycopg"):
            raise StoreError(f"The database must be SQLite or PostgreSQL, not {address.drivername}.")
        self.path = Path(address.database or "") if address.drivername == "sqlite" else None
        if self.path:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        patience = {"timeout": 30} if self.path else {"connect_timeout": 10}
        self.engine = create_engine(address, connect_args=patience, pool_pre_ping=not self.path, hide_parameters=True)
        if self.path:
            event.listen(self.engine, "connect", _tune_sqlite)
        self._turn = threading.Lock()  # SQLite would make waiting writers sleep and poll
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            cause = str(getattr(error, "orig", error)).splitlines()[0]
            raise StoreError(f"The database cannot be used, and nothing was changed: {cause}.") from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that is on disk by the time that the block ends."""
        with self._turn, self.reading() as connection, connection.begin():
            connection.execute(update(schema.state).values(changes=schema.state.c.changes + 1))
            yield connection

    def version(self) -> tuple[str, int]:
        """Which store this is, and how many times it has been written to."""
        with self.reading() as connection:
            identity, changes = connection.execute(select(schema.state)).one()
        return identity, changes

    def scrub(self) -> None:
        """Leave nothing that was deleted in SQLite's log."""
        if self.path:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self) -> None:
        with self.reading() as connection:
            known = inspect(connection).has_table("alembic_version")
            found = connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None
            if found == schema.FORMAT:
                return
            if found and int(found) > int(schema.FORMAT):
                raise StoreError(f"The store has format {found}, from a later release. Upgrade Fashion Demo.")
            from alembic import command, config  # slow to import, and seldom needed

            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "fashion_demo.store:migrations")
            if self.path:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # or a kill could leave half of the tables
            command.upgrade(settings, "head")
            connection.commit()


def _tune_sqlite(connection: Any, _: object) -> None:
    for setting in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {setting}")
