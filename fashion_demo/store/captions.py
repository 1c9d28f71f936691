"""The one place where a dress's caption is kept: what the model wrote, and the stylist's corrections."""

from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import insert, select, update

from fashion_demo.limits import MAX_STORED_PIECES
from fashion_demo.store.clients import check_client
from fashion_demo.store.database import Store, now
from fashion_demo.store.quotas import check_room
from fashion_demo.store.schema import captions


@dataclass(frozen=True)
class StoredCaption:
    look: str | None = None  # that the stylist chose
    written: dict[str, Any] | None = None
    source: str | None = None  # the model and the photo that `written` came from
    style_caption: str | None = None
    attribute_caption: str | None = None

    @property
    def corrections(self) -> dict[str, str]:
        texts = {"style_caption": self.style_caption, "attribute_caption": self.attribute_caption}
        return {name: text for name, text in texts.items() if text}

    @property
    def texts(self) -> dict[str, Any]:
        """The caption as it now stands."""
        return (self.written or {}) | self.corrections


def list_captions(store: Store, owner: str, client: str, item: str | None = None) -> dict[str, StoredCaption]:
    """By the dress's id, oldest first: all of them, or just that item's."""
    theirs = select(captions).filter_by(owner=owner, client=client, **({"item": item} if item else {}))
    with store.reading() as connection:
        rows = connection.execute(theirs.order_by(captions.c.created)).all()
    return {row.item: StoredCaption(*(getattr(row, column.name) for column in fields(StoredCaption))) for row in rows}


def change_caption(store: Store, owner: str, client: str, item: str, **values: Any) -> None:
    """Only the fields given are written, so that one edit never undoes another."""
    key = {"owner": owner, "client": client, "item": item}
    with store.writing() as connection:
        check_client(connection, owner, client)
        if not connection.execute(update(captions).filter_by(**key).values(values)).rowcount:
            check_room(connection, captions, owner, 2 * MAX_STORED_PIECES)
            connection.execute(insert(captions).values(key | values | {"created": now()}))
