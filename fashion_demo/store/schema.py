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
)

FORMAT = "2"  # the newest Alembic revision

metadata = MetaData()


def _item() -> list[Column[Any]]:
    return [
        Column("owner", Text, nullable=False, index=True),
        Column("digest", Text, nullable=False),  # of the photo
        Column("name", Text, nullable=False),
        Column("type", Text, nullable=False),
        Column("description", Text),
        Column("mask", Text),  # a digest in `photos`; without one, the segmenter finds the item
        Column("traits", JSON(none_as_null=True)),  # the stylist's corrections
    ]


# One row. Every write starts by counting itself here, which also makes writers take turns.
state = Table(
    "state", metadata, Column("identity", Text, primary_key=True), Column("changes", BigInteger, nullable=False)
)
# Photos and masks, as lossless WebP.
photos = Table(
    "photos",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("size", Integer, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
clients = Table(
    "clients",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("brief", JSON(none_as_null=True)),
    Column("stamp", Text, nullable=False),  # changes with the wardrobe, so that a server knows when to read it again
    Column("created", DateTime, nullable=False),
)
pieces = Table(
    "pieces",
    metadata,
    Column("id", Text, primary_key=True),
    *_item(),
    Column("client", Text, nullable=False),
    Column("created", DateTime, nullable=False),
)
captions = Table(
    "captions",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("client", Text, primary_key=True),
    Column("item", Text, primary_key=True),  # the id of one of the wardrobe's dresses, or of the catalogue's
    Column("look", Text),  # that the stylist chose
    Column("written", JSON(none_as_null=True)),  # the model's labels and captions
    Column("source", Text),  # the model and the photo that `written` came from
    Column("style_caption", Text),  # the stylist's corrections
    Column("attribute_caption", Text),
    Column("created", DateTime, nullable=False),
)
# A look's or a vote's own copy of each of its items, which outlives the wardrobe's.
copies = Table(
    "copies",
    metadata,
    Column("holder", Text, primary_key=True),
    Column("position", Integer, primary_key=True),
    *_item(),
    Column("id", Text, nullable=False),  # of the item that was copied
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
    Column("client", Text, nullable=False),
    Column("position", Integer, nullable=False),
    Column("created", DateTime, nullable=False),
)
lookbooks = Table(
    "lookbooks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("client", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("stylist", Text),  # the name on the cover
    Column("looks", JSON, nullable=False),  # ids
    Column("scores", Boolean, nullable=False),  # whether to print scores and reasons
    Column("created", DateTime, nullable=False),
)
votes = Table(
    "votes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("task", Text, nullable=False),
    Column("given", Integer, nullable=False),  # so many of its items are the outfit; the rest are candidates
    Column("output", JSON, nullable=False),
    Column("model", Text, nullable=False),
    Column("revision", Text, nullable=False),
    Column("agree", Boolean, nullable=False),
    Column("pick", Integer),
    Column("comment", Text),
    Column("correction", Text),
    Column("attribute_correction", Text),
    Column("direction", Text),
    Column("fault", Text),
    Column("changed", DateTime),
    Column("created", DateTime, nullable=False),
)
# The weights that differ from the models' own after adapting to the votes.
adaptations = Table(
    "adaptations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("base", Text, nullable=False),  # the revisions of the models that were adapted
    Column("weights", LargeBinary, nullable=False),
    Column("report", JSON, nullable=False),
    Column("chosen", DateTime),  # if it is the one in use
    Column("created", DateTime, nullable=False),
)
