"""Clients, lookbooks, masks, traits, one table of captions, adapted models, and why a vote disagrees.

Descriptions stay as they are. Format 1 did not record which of them the page had suggested, and the stylist has
seen each as her piece's name. Nothing here is random or depends on the time, so two servers that each migrate
a copy of one store make the same rows.
"""

import hashlib
from collections import defaultdict
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

_FIRST = "first"
_JSON = sa.JSON(none_as_null=True)


def _required(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _optional(**kinds: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in kinds.items()]


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _rows(name: str, order: str = "created") -> list[sa.Row[Any]]:
    table = _table(name)
    return list(op.get_bind().execute(sa.select(table).order_by(table.c[order])))


def upgrade() -> None:
    text, key = sa.Text, sa.PrimaryKeyConstraint
    pieces, looks = _rows("pieces"), _rows("looks")
    owners = {row.owner: {"owner": row.owner, "created": row.created} for row in reversed([*pieces, *looks])}

    clients = op.create_table(
        "clients",
        *_required(owner=text, id=text, name=text, stamp=text, created=sa.DateTime),
        *_optional(brief=_JSON),
        key("owner", "id"),
    )
    first = {"id": _FIRST, "name": "My first client", "stamp": ""}
    op.bulk_insert(clients, [first | owner for owner in owners.values()])

    captions = op.create_table(
        "captions",
        *_required(owner=text, client=text, item=text, created=sa.DateTime),
        *_optional(look=text, written=_JSON, source=text, style_caption=text, attribute_caption=text),
        key("owner", "client", "item"),
    )
    op.bulk_insert(captions, _captions(pieces))

    lookbooks = op.create_table(
        "lookbooks",
        *_required(id=text, owner=text, client=text, name=text, looks=sa.JSON, scores=sa.Boolean, created=sa.DateTime),
        *_optional(stylist=text),
        key("id"),
    )
    op.create_index("ix_lookbooks_owner", "lookbooks", ["owner"])
    saved = defaultdict(list)
    for row in looks:
        saved[row.owner].append(row.id)
    for owner, ids in saved.items():
        book = {"id": hashlib.sha256(ids[0].encode()).hexdigest()[:32], "name": "Lookbook", "looks": ids}
        op.bulk_insert(lookbooks, [book | owners[owner] | {"client": _FIRST, "scores": False}])

    op.create_table(
        "adaptations",
        *_required(id=text, base=text, weights=sa.LargeBinary, report=sa.JSON, created=sa.DateTime),
        *_optional(chosen=sa.DateTime),
        key("id"),
    )

    added = {
        "pieces": _optional(client=text, mask=text, traits=_JSON),
        "copies": _optional(mask=text, traits=_JSON),
        "looks": _optional(client=text, position=sa.Integer),
        "votes": _optional(attribute_correction=text, direction=text, fault=text, changed=sa.DateTime),
    }
    for name, columns in added.items():
        for column in columns:
            op.add_column(name, column)
    op.execute(_table("pieces").update().values(client=_FIRST))
    op.execute("UPDATE votes SET changed = created")
    table = _table("looks")
    for ids in saved.values():
        for position, id_ in enumerate(ids):
            op.execute(table.update().filter_by(id=id_).values(client=_FIRST, position=position))
    with op.batch_alter_table("pieces") as changing:
        changing.drop_constraint("one_piece_a_photo", type_="unique")
        changing.drop_column("captions")
        changing.alter_column("client", existing_type=text, nullable=False)
    with op.batch_alter_table("looks") as changing:
        changing.alter_column("client", existing_type=text, nullable=False)
        changing.alter_column("position", existing_type=sa.Integer, nullable=False)


def _captions(pieces: list[sa.Row[Any]]) -> list[dict[str, Any]]:
    """Any caption in the table may have been edited, so each is kept as the stylist's own.

    A correction that came with a vote replaces one that is still as the model wrote it.
    """
    dresses = {row.holder: row.id for row in _rows("copies", "position")}
    votes = [row for row in _rows("votes") if row.task == "caption" and row.correction and not row.agree]
    corrected = {(vote.owner, dresses[vote.id]): vote for vote in votes}
    rows = []
    for piece in pieces:
        texts, vote = piece.captions or {}, corrected.get((piece.owner, piece.id))
        style = texts.get("style_caption")
        if vote and style in (None, vote.output.get("style_caption")):
            style = vote.correction
        if texts or style:
            place = {"owner": piece.owner, "client": _FIRST, "item": piece.id, "created": piece.created}
            own = {"style_caption": style or None, "attribute_caption": texts.get("attribute_caption") or None}
            rows.append(place | own | {"written": texts or None})
    return rows
