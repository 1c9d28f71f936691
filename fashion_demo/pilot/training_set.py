"""What stylists approved or corrected, as folders that `fashion-demo train` reads."""

from collections.abc import Iterator, Sequence

from fashion_demo.captions.looks import LOOKS
from fashion_demo.errors import InputError
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem, photo_bytes
from fashion_demo.store.votes import Vote
from fashion_demo.tables import spreadsheet

_GOOD_SCORE = 50  # agreeing with a low score says that the outfit is bad


def training_files(store: Store, votes: Sequence[Vote]) -> Iterator[tuple[str, bytes]]:
    """The path and content of each file of `outfits/` and `captions/`."""
    outfits = [(vote, pieces) for vote in votes if (pieces := _approved_outfit(vote))]
    captions = {vote.case.given[0].digest: (vote, text) for vote in votes if (text := _approved_caption(vote))}
    if not outfits and not captions:
        raise InputError("No vote approves an outfit or a caption yet, so there is nothing to train on.")
    if outfits:
        owned = {piece.digest: (vote.owner, piece) for vote, pieces in outfits for piece in pieces}
        yield from ((f"outfits/{_image(p)}", photo_bytes(store, owner, p.digest)) for owner, p in owned.values())
        items = [(p.digest, _image(p), p.type, p.description) for _, p in owned.values()]
        yield "outfits/items.csv", spreadsheet(("id", "image", "type", "description"), items)
        different = dict.fromkeys(tuple(sorted({p.digest for p in pieces})) for _, pieces in outfits)
        rows = [(number, digest) for number, digests in enumerate(different, start=1) for digest in digests]
        yield "outfits/outfits.csv", spreadsheet(("outfit", "item"), rows)
    if captions:
        for digest, (vote, _) in captions.items():
            yield f"captions/{_image(vote.case.given[0])}", photo_bytes(store, vote.owner, digest)
        dresses = [(_image(vote.case.given[0]), text) for vote, text in captions.values()]
        yield "captions/dresses.csv", spreadsheet(("image", "caption"), dresses)
        keywords = [(look, word) for look, words in LOOKS.items() for word in words]
        yield "captions/looks.csv", spreadsheet(("look", "keyword"), keywords)


def _image(piece: StoredItem) -> str:
    return f"images/{piece.digest}.webp"


def _approved_outfit(vote: Vote) -> list[StoredItem] | None:
    case = vote.case
    if case.task == "score":
        return case.given if vote.agree and vote.output["score"] >= _GOOD_SCORE else None
    if case.task == "swap":
        return [*case.given, case.candidates[1]] if vote.agree else None
    chosen = vote.output.get("best") if vote.agree else vote.pick
    return None if chosen is None else [*case.given, case.candidates[chosen]]


def _approved_caption(vote: Vote) -> str | None:
    if vote.case.task != "caption":
        return None
    text = vote.correction or (vote.output["style_caption"] if vote.agree else "")
    return text if any(map(str.isalnum, text)) else None
