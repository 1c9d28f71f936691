"""Wardrobes, looks and votes."""

import uuid
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _optional(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in kinds.items()]


def upgrade() -> None:
    text, key = sa.Text, sa.PrimaryKeyConstraint
    piece = {"owner": text, "digest": text, "name": text, "type": text}
    state = op.create_table("state", *_required(identity=text, changes=sa.BigInteger), key("identity"))
    op.bulk_insert(state, [{"identity": uuid.uuid4().hex, "changes": 0}])
    op.create_table(
        "photos", *_required(owner=text, digest=text, size=sa.Integer, content=sa.LargeBinary), key("owner", "digest")
    )
    op.create_table(
        "pieces",
        *_required(id=text, **piece, created=sa.DateTime),
        *_optional(description=text, captions=sa.JSON),
        key("id"),
        sa.UniqueConstraint("owner", "digest", name="one_piece_a_photo"),
    )
    op.create_table(
        "copies",
        *_required(holder=text, position=sa.Integer, id=text, **piece),
        *_optional(description=text),
        key("holder", "position"),
    )
    op.create_table(
        "looks",
        *_required(id=text, owner=text, name=text, score=sa.Float, reason=text, created=sa.DateTime),
        *_optional(note=text),
        key("id"),
    )
    op.create_table(
        "votes",
        *_required(id=text, owner=text, task=text, given=sa.Integer, output=sa.JSON, model=text, revision=text),
        *_required(agree=sa.Boolean, created=sa.DateTime),
        *_optional(pick=sa.Integer, comment=text, correction=text),
        key("id"),
    )
    for table in ("pieces", "copies", "looks", "votes"):
        op.create_index(f"ix_{table}_owner", table, ["owner"])
