"""The store's tables. A change here needs a migration, and a new `FORMAT`."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

FORMAT = "1"  # the newest Alembic revision

metadata = MetaData()


def _piece() -> list[Column[Any]]:
    return [
        Column("owner", Text, nullable=False, index=True),
        Column("digest", Text, nullable=False),
        Column("name", Text, nullable=False),
        Column("type", Text, nullable=False),
        Column("description", Text),
    ]


# One row. Every write starts by counting itself here, which also makes writers take turns.
state = Table(
    "state", metadata, Column("identity", Text, primary_key=True), Column("changes", BigInteger, nullable=False)
)
photos = Table(
    "photos",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
pieces = Table(
    "pieces",
    metadata,
    Column("id", Text, primary_key=True),
    *_piece(),
    Column("captions", JSON(none_as_null=True)),
    Column("created", DateTime, nullable=False),
    UniqueConstraint("owner", "digest", name="one_piece_a_photo"),
)
# A look's or a vote's own copy of each of its pieces, which outlives the wardrobe's.
copies = Table(
    "copies",
    metadata,
    Column("holder", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    *_piece(),
    Column("id", Text, nullable=False),  # of the piece that was copied
)
looks = Table(
    "looks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("name", Text, nullable=False),
    Column("note", Text),
    Column("score", Float, nullable=False),
    Column("reason", Text, nullable=False),
    Column("created", DateTime, nullable=False),
)
votes = Table(
    "votes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("task", Text, nullable=False),
    Column("given", Integer, nullable=False),  # so many of its pieces are the outfit; the rest are candidates
    Column("output", JSON, nullable=False),
    Column("model", Text, nullable=False),
    Column("revision", Text, nullable=False),
    Column("agree", Boolean, nullable=False),
    Column("pick", Integer),
    Column("comment", Text),
    Column("correction", Text),
    Column("created", DateTime, nullable=False),
)
