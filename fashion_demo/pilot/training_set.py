"""What stylists approved or corrected, as folders that `fashion-demo train` reads."""

from collections.abc import Iterable, Iterator, Sequence

from fashion_demo.captions.looks import LOOKS
from fashion_demo.errors import InputError
from fashion_demo.pilot.verdicts import CaptionVerdict, OutfitVerdict, approved_captions, approved_outfits, item_key
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem, photo_bytes
from fashion_demo.store.votes import Vote
from fashion_demo.tables import spreadsheet

type Files = Iterator[tuple[str, bytes]]  # the path and content of each


def training_files(store: Store, votes: Sequence[Vote]) -> Files:
    """The folders `outfits/`, `captions/` and `attributes/`, or those of them that there are votes for."""
    outfits, styles = approved_outfits(votes), approved_captions(votes, "style_caption")
    attributes = [verdict for verdict in approved_captions(votes, "attribute_caption") if verdict.corrected]
    if not (outfits or styles or attributes):
        raise InputError("No vote approves an outfit or a caption yet, so there is nothing to train on.")
    if outfits:
        yield from _outfit_files(store, outfits)
    if styles:
        yield from _caption_files(store, "captions", styles)
        keywords = [(look, word) for look, words in LOOKS.items() for word in words]
        yield "captions/looks.csv", spreadsheet(("look", "keyword"), keywords)
    if attributes:
        yield from _caption_files(store, "attributes", attributes)


def _outfit_files(store: Store, outfits: Sequence[OutfitVerdict]) -> Files:
    owned = [(outfit.owner, item) for outfit in outfits for item in outfit.items]
    yield from _photos(store, "outfits", owned)
    items = {item_key(item): (item_key(item), _image(item), item.type, item.description) for _, item in owned}
    yield "outfits/items.csv", spreadsheet(("id", "image", "type", "description"), items.values())
    rows = [(n, key) for n, outfit in enumerate(outfits, start=1) for key in sorted(set(map(item_key, outfit.items)))]
    yield "outfits/outfits.csv", spreadsheet(("outfit", "item"), rows)


def _caption_files(store: Store, folder: str, captions: Sequence[CaptionVerdict]) -> Files:
    yield from _photos(store, folder, ((caption.owner, caption.dress) for caption in captions))
    yield f"{folder}/dresses.csv", spreadsheet(("image", "caption"), ((_image(c.dress), c.text) for c in captions))


def _photos(store: Store, folder: str, owned: Iterable[tuple[str, StoredItem]]) -> Files:
    for owner, item in {item.digest: (owner, item) for owner, item in owned}.values():
        yield f"{folder}/{_image(item)}", photo_bytes(store, owner, item.digest)


def _image(item: StoredItem) -> str:
    return f"images/{item.digest}.webp"
