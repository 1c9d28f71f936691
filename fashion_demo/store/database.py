"""The database: SQLite under the home folder, or PostgreSQL by URL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url, select, text, update
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
lazy from alembic import command, config
lazy from psycopg import pq

from fashion_demo.errors import StoreError
from fashion_demo.paths import home
from fashion_demo.store import schema

_OTHER_DRIVERS_OPTIONS = frozenset(
    {"pgbouncer", "supa", "pool_mode", "connection_limit", "pool_timeout", "socket_timeout", "statement_cache_size"}
)
_MIGRATION_LOCK = 0xFA5410  # any number that other programs on the same PostgreSQL are unlikely to use


def default_path() -> Path:
    return home() / "store" / "store.sqlite"


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


class Store:
    def __init__(self, url: str | Path | None = None) -> None:
        address = _address(url or default_path())
        self.path = Path(address.database or "") if address.drivername == "sqlite" else None
        if self.path:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A transaction pooler hands each transaction to any connection, which would not know a prepared statement.
        options = {"timeout": 30} if self.path else {"prepare_threshold": None}
        self.engine = create_engine(address, connect_args=options, pool_pre_ping=not self.path, hide_parameters=True)
        if self.path:
            event.listen(self.engine, "connect", _tune_sqlite)
        self._turn = threading.Lock()  # SQLite would make waiting writers sleep and poll
        self._counting = threading.Lock()
        self._changes_seen = self._outside_changes = 0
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
        changes = schema.state.c.changes
        with self._turn, self.reading() as connection:
            with connection.begin():
                count = connection.scalar(update(schema.state).values(changes=changes + 1).returning(changes))
                yield connection
            self._count(count or 0, own=1)

    def version(self) -> tuple[str, int]:
        """Which store this is, and how many times it has been written to."""
        with self.reading() as connection:
            identity, changes = connection.execute(select(schema.state)).one()
        return identity, changes

    def outside_changes(self) -> int:
        """A number that grows when another server or the mirror has written, so that caches can be dropped."""
        return self._count(self.version()[1], own=0)

    def scrub(self) -> None:
        """Leave nothing that was deleted in SQLite's log."""
        if self.path:
            with self.reading() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _count(self, changes: int, own: int) -> int:
        with self._counting:
            self._outside_changes += changes > self._changes_seen + own
            self._changes_seen = max(self._changes_seen, changes)
            return self._outside_changes

    def _migrate(self) -> None:
        with self.reading() as connection:
            known = inspect(connection).has_table("alembic_version")
            found = connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None
            if found and int(found) > int(schema.FORMAT):
                raise StoreError(f"The store has format {found}, from a later release. Upgrade Fashion Demo.")
            if found != schema.FORMAT:
                upgrade(connection, schema.FORMAT)


def upgrade(connection: Connection, format_: str) -> None:
    """Migrate in one transaction, which a second server that starts at the same time waits for."""
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "fashion_demo.store:migrations")
    sqlite = connection.dialect.name == "sqlite"
    connection.exec_driver_sql("BEGIN IMMEDIATE" if sqlite else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    if sqlite:  # the mirror's triggers name columns, and it makes them again
        for name in connection.scalars(text("SELECT name FROM sqlite_schema WHERE type = 'trigger'")).all():
            connection.exec_driver_sql(f'DROP TRIGGER "{name}"')
    command.upgrade(settings, format_)
    connection.commit()


def _address(url: str | Path) -> URL:
    if isinstance(url, Path):
        return URL.create("sqlite", database=str(url))
    try:
        address = make_url(url.strip())
    except ArgumentError, ValueError:
        raise StoreError("The database URL is not of the form postgresql://user:password@host/name.") from None
    if address.drivername == "sqlite":
        return address
    if address.get_backend_name() not in ("postgres", "postgresql"):
        raise StoreError(f"The database must be SQLite or PostgreSQL, not {address.drivername}.")
    return address.set(drivername="postgresql+psycopg", query=_libpq_options(address))


def _libpq_options(address: URL) -> dict[str, Any]:
    """Hosts add options for other drivers to their URLs. Only those that change nothing here are dropped."""
    options = {"connect_timeout": "10"} | {k: v for k, v in address.query.items() if k not in _OTHER_DRIVERS_OPTIONS}
    if options.get("schema") == "public":
        del options["schema"]
    if options.get("ssl") in ("true", "require"):
        del options["ssl"]
        options.setdefault("sslmode", "require")
    if unknown := options.keys() - {option.keyword.decode() for option in pq.Conninfo.get_defaults()}:
        raise StoreError(f"PostgreSQL has no connection option “{min(unknown)}”. Take it out of the database URL.")
    return options


def _tune_sqlite(connection: Any, _: object) -> None:
    for setting in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {setting}")
