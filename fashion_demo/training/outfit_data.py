"""A catalogue's outfits as item-disjoint splits with questions; made here where the catalogue has none."""

import hashlib
import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from fashion_demo.catalog import Catalog, CatalogItem, Outfit, read_catalog
from fashion_demo.errors import InputError

SPLITS = ("train", "valid", "test")
_SHARES = (0.7, 0.15, 0.15)

Indices = tuple[int, ...]


class Blank(NamedTuple):
    items: Indices
    candidates: Indices
    answer: int  # the right piece, one of `candidates`


class Verdict(NamedTuple):
    items: Indices
    real: bool


@dataclass(frozen=True)
class Split:
    """Outfits and questions name pieces by their place in `pieces`."""

    pieces: list[CatalogItem]
    outfits: list[Indices]
    blanks: list[Blank]
    verdicts: list[Verdict]

    @property
    def has_questions(self) -> bool:
        return bool(self.blanks and self.verdicts)

    def first(self, outfits: int) -> Split:
        """Just so many outfits, with only their pieces and with new questions."""
        kept = sorted({index for outfit in self.outfits[:outfits] for index in outfit})
        place = {old: new for new, old in enumerate(kept)}
        pieces = [self.pieces[index] for index in kept]
        members = [tuple(place[index] for index in outfit) for outfit in self.outfits[:outfits]]
        return Split(pieces, members, *make_questions(pieces, members))


def read_splits(folder: Path, detect_type: Callable[[Path], str] | None = None) -> dict[str, Split]:
    """With too few outfits to hold any out, all of them are in `train` and the other splits are empty."""
    catalog = read_catalog(folder)
    for piece in catalog.pieces.values():
        if piece.type is None and detect_type:
            catalog.pieces[piece.id] = replace(piece, type=detect_type(piece.image))
    if not catalog.outfits:
        raise InputError(f"{folder} has no outfits.csv, with the columns outfit and item.")
    outfits = _with_splits(catalog)
    splits = {name: _split(catalog, [outfit for outfit in outfits if outfit.split == name], name) for name in SPLITS}
    given = all(outfit.split for outfit in catalog.outfits)
    if not given and not all(split.has_questions for split in splits.values()):
        splits = {name: Split([], [], [], []) for name in SPLITS} | {"train": _split(catalog, catalog.outfits, "train")}
    return splits


def make_questions(
    pieces: Sequence[CatalogItem], outfits: Sequence[Indices], rounds: int = 1
) -> tuple[list[Blank], list[Verdict]]:
    """Wrong pieces share the right one's type and season, and are drawn as often as they are worn."""
    rng = random.Random(0)
    worn = defaultdict(list)
    for outfit in outfits:
        for index in outfit:
            worn[pieces[index].type, pieces[index].season].append(index)
    blanks, verdicts = [], []
    for outfit in list(outfits) * rounds:
        fake: list[int] = []
        for index in outfit:
            drawn = rng.choices(worn[pieces[index].type, pieces[index].season], k=30)
            wrong = [other for other in dict.fromkeys(drawn) if other not in outfit]
            fake += [other for other in wrong if other not in fake][:1]
            if len(wrong) >= 3:
                rest = tuple(other for other in outfit if other != index)
                blanks.append(Blank(rest, tuple(rng.sample([index, *wrong[-3:]], 4)), index))
        if len(fake) == len(outfit):
            verdicts += [Verdict(outfit, True), Verdict(tuple(fake), False)]
    return blanks, verdicts


def _with_splits(catalog: Catalog) -> list[Outfit]:
    if all(outfit.split for outfit in catalog.outfits):
        return catalog.outfits
    if unsplit := any(outfit.split for outfit in catalog.outfits) and next(o for o in catalog.outfits if not o.split):
        raise InputError(f"outfits.csv gives a split for some outfits but none for “{unsplit.id}”.")
    homes = {piece.id: piece.split for piece in catalog.pieces.values() if piece.split} or _choose_homes(catalog)
    outfits = []
    for outfit in catalog.outfits:
        # An outfit goes where most of its pieces are, and loses the rest.
        counts = Counter(homes.get(id_) for id_ in outfit.pieces)
        split = max(reversed(SPLITS), key=counts.__getitem__)
        outfits.append(replace(outfit, pieces=tuple(p for p in outfit.pieces if homes.get(p) == split), split=split))
    return outfits


def _choose_homes(catalog: Catalog) -> dict[str, str]:
    """Deal the outfits out at random; each photo then belongs to the split that wears it most."""
    rng = random.Random(0)
    photo = {id_: hashlib.sha256(piece.image.read_bytes()).digest() for id_, piece in catalog.pieces.items()}
    votes: dict[bytes, Counter[str]] = defaultdict(Counter)
    dealt = [split for split, share in zip(SPLITS, _SHARES, strict=True) for _ in range(round(20 * share))]
    for number, outfit in enumerate(rng.sample(catalog.outfits, len(catalog.outfits))):
        for id_ in outfit.pieces:
            votes[photo[id_]][dealt[number * 7 % 20]] += 1
    return {id_: max(reversed(SPLITS), key=votes[photo[id_]].__getitem__) for id_ in catalog.pieces}


def _split(catalog: Catalog, outfits: list[Outfit], name: str) -> Split:
    outfits = [outfit for outfit in outfits if len(outfit.pieces) > 1]
    used = {id_ for outfit in outfits for id_ in outfit.pieces}
    pieces = [piece for piece in catalog.pieces.values() if piece.id in used or piece.split == name]
    place = {piece.id: index for index, piece in enumerate(pieces)}

    def places(ids: Sequence[str]) -> Indices:
        for id_ in ids:
            if id_ not in place:
                pieces.append(catalog.pieces[id_])
                place[id_] = len(place)
        return tuple(place[id_] for id_ in ids)

    members = [places(outfit.pieces) for outfit in outfits]
    blanks = _read_questions(
        catalog.folder / f"fitb_{name}.jsonl",
        lambda line: Blank(places(line["items"]), places(line["candidates"]), places([line["answer"]])[0]),
    )
    verdicts = _read_questions(
        catalog.folder / f"compatibility_{name}.jsonl",
        lambda line: Verdict(places(line["items"]), bool(int(line["label"]))),
    )
    made = ([], []) if blanks and verdicts else make_questions(pieces, members)
    return Split(pieces, members, blanks or made[0], verdicts or made[1])


def _read_questions[Question](path: Path, parse: Callable[[Any], Question]) -> list[Question]:
    questions = []
    for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], start=1):
        try:
            questions += [parse(json.loads(line))] if line.strip() else []
        except KeyError as error:
            raise InputError(f"{path.name}, line {number}: the field or item {error} is missing.") from None
        except ValueError, TypeError:
            raise InputError(f"{path.name}, line {number}: this is not a question in JSON.") from None
    return questions
