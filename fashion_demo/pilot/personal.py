"""All that is one visitor's: to download, or to delete."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from sqlalchemy import delete, select

from fashion_demo.pilot.report import as_jsonl
from fashion_demo.store import schema
from fashion_demo.store.database import Store
from fashion_demo.store.items import photo_bytes
from fashion_demo.store.looks import list_looks
from fashion_demo.store.votes import list_votes
from fashion_demo.store.wardrobes import list_captions, list_pieces
from fashion_demo.tables import spreadsheet


def personal_files(store: Store, owner: str) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file. Together they are a catalogue, which can be uploaded again."""
    pieces = [(p.id, f"photos/{p.digest}.webp", p.type, p.description, p.name) for p in list_pieces(store, owner)]
    yield "items.csv", spreadsheet(("id", "image", "type", "description", "file name"), pieces)
    kept = {
        "format": int(schema.FORMAT),
        "looks": [asdict(look) for look in list_looks(store, owner)],
        "captions": [asdict(piece) | captions for piece, captions in list_captions(store, owner)],
    }
    yield "looks and captions.json", json.dumps(kept, indent=1, ensure_ascii=False).encode()
    yield "votes.jsonl", as_jsonl(list_votes(store, owner=owner))
    yield from ((f"photos/{digest}.webp", photo_bytes(store, owner, digest)) for digest in _digests(store, owner))


def forget(store: Store, owner: str) -> list[str]:
    """Delete it all, and return the digests of the photos that went."""
    digests = _digests(store, owner)
    with store.writing() as connection:
        for table in schema.metadata.tables.values():
            if "owner" in table.c:
                connection.execute(delete(table).filter_by(owner=owner))
    store.scrub()
    return digests


def _digests(store: Store, owner: str) -> list[str]:
    with store.reading() as connection:
        return list(connection.scalars(select(schema.photos.c.digest).filter_by(owner=owner)))
