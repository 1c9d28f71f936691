"""All that is one visitor's: to download, or to delete."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from sqlalchemy import delete, select

from fashion_demo.pilot.report import as_jsonl
from fashion_demo.store import schema
from fashion_demo.store.captions import list_captions
from fashion_demo.store.clients import list_clients, start_afresh
from fashion_demo.store.database import Store
from fashion_demo.store.items import photo_bytes
from fashion_demo.store.lookbooks import list_lookbooks
from fashion_demo.store.looks import list_looks
from fashion_demo.store.votes import list_votes
from fashion_demo.store.wardrobes import list_items
from fashion_demo.tables import spreadsheet

_COLUMNS = ("id", "image", "type", "description", "file name", "client", "mask", "corrected traits")


def personal_files(store: Store, owner: str) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file. Together they are a catalogue, which can be uploaded again."""
    rows: list[tuple[str | None, ...]] = []
    lists: dict[str, list[dict[str, Any]]] = {"clients": [], "looks": [], "lookbooks": [], "captions": []}
    for client in list_clients(store, owner):
        items, theirs = {item.id: item for item in list_items(store, owner, client.id)}, {"client": client.id}
        for item in items.values():
            corrections = item.mask and _path(item.mask), json.dumps(item.traits) if item.traits else None
            rows.append(
                (item.id, _path(item.digest), item.type, item.description, item.name, client.name, *corrections)
            )
        lists["clients"].append({"id": client.id, "name": client.name, "brief": client.brief})
        lists["looks"] += [asdict(look) | theirs for look in list_looks(store, owner, client.id)]
        lists["lookbooks"] += [asdict(book) | theirs for book in list_lookbooks(store, owner, client.id)]
        for id_, caption in list_captions(store, owner, client.id).items():
            lists["captions"].append((asdict(items[id_]) if id_ in items else {"id": id_}) | caption.texts | theirs)
    yield "items.csv", spreadsheet(_COLUMNS, rows)
    saved = json.dumps({"format": int(schema.FORMAT), **lists}, indent=1, ensure_ascii=False)
    yield "looks and captions.json", saved.encode()
    yield "votes.jsonl", as_jsonl(list_votes(store, owner=owner))
    with store.reading() as connection:
        digests = connection.scalars(select(schema.photos.c.digest).filter_by(owner=owner)).all()
    yield from ((_path(digest), photo_bytes(store, owner, digest)) for digest in digests)


def forget(store: Store, owner: str) -> list[str]:
    """Delete it all, and return the digests of the photos that went. One empty client is left."""
    with store.writing() as connection:
        digests = list(connection.scalars(select(schema.photos.c.digest).filter_by(owner=owner)))
        for table in schema.metadata.tables.values():
            if "owner" in table.c:
                connection.execute(delete(table).filter_by(owner=owner))
        start_afresh(connection, owner)
    store.scrub()
    return digests


def _path(digest: str) -> str:
    return f"photos/{digest}.webp"
