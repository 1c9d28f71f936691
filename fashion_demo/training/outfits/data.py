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

type Indices = tuple[int, ...]


class Blank(NamedTuple):
    items: Indices
    candidates: Indices
    answer: int  # the right item, one of `candidates`


class Labelled(NamedTuple):
    """An outfit that people made, or a random one."""

    items: Indices
    real: bool


@dataclass(frozen=True)
class Split:
    """Outfits and questions name items by their place in `items`."""

    items: list[CatalogItem]
    outfits: list[Indices]
    blanks: list[Blank]
    labelled: list[Labelled]

    @property
    def has_questions(self) -> bool:
        return bool(self.blanks and self.labelled)

    def first(self, outfits: int) -> Split:
        """Just so many outfits, with only their items and with new questions."""
        kept = sorted({index for outfit in self.outfits[:outfits] for index in outfit})
        place = {old: new for new, old in enumerate(kept)}
        items = [self.items[index] for index in kept]
        members = [tuple(place[index] for index in outfit) for outfit in self.outfits[:outfits]]
        return Split(items, members, *make_questions(items, members))


def merged(splits: Sequence[Split]) -> Split:
    """The outfits of several catalogues, with only their items. No season is shared between two of them."""
    items: list[CatalogItem] = []
    outfits: list[Indices] = []
    for number, split in enumerate(splits):
        place = {
            index: len(items) + n for n, index in enumerate(sorted({i for outfit in split.outfits for i in outfit}))
        }
        outfits += [tuple(place[index] for index in outfit) for outfit in split.outfits]
        items += [replace(split.items[index], season=f"{number} {split.items[index].season or ''}") for index in place]
    return Split(items, outfits, [], [])


def read_splits(folder: Path, detect_type: Callable[[Path], str] | None = None) -> dict[str, Split]:
    """With too few outfits to hold any out, all of them are in `train` and the other splits are empty."""
    catalog = read_catalog(folder)
    for item in catalog.pieces.values():
        if item.type is None and detect_type:
            catalog.pieces[item.id] = replace(item, type=detect_type(item.image))
    if not catalog.outfits:
        raise InputError(f"{folder} has no outfits.csv, with the columns outfit and item.")
    outfits = _with_splits(catalog)
    splits = {name: _split(catalog, [outfit for outfit in outfits if outfit.split == name], name) for name in SPLITS}
    given = all(outfit.split for outfit in catalog.outfits)
    if not given and not all(split.has_questions for split in splits.values()):
        splits = {name: Split([], [], [], []) for name in SPLITS} | {"train": _split(catalog, catalog.outfits, "train")}
    return splits


def make_questions(
    items: Sequence[CatalogItem], outfits: Sequence[Indices], rounds: int = 1
) -> tuple[list[Blank], list[Labelled]]:
    """Wrong items share the right one's type and season, and are drawn as often as they are worn."""
    rng = random.Random(0)
    worn = defaultdict(list)
    for outfit in outfits:
        for index in outfit:
            worn[items[index].type, items[index].season].append(index)
    blanks, labelled = [], []
    for outfit in list(outfits) * rounds:
        fake: list[int] = []
        for index in outfit:
            drawn = rng.choices(worn[items[index].type, items[index].season], k=30)
            wrong = [other for other in dict.fromkeys(drawn) if other not in outfit]
            fake += [other for other in wrong if other not in fake][:1]
            if len(wrong) >= 3:
                rest = tuple(other for other in outfit if other != index)
                blanks.append(Blank(rest, tuple(rng.sample([index, *wrong[-3:]], 4)), index))
        if len(fake) == len(outfit):
            labelled += [Labelled(outfit, True), Labelled(tuple(fake), False)]
    return blanks, labelled


def _with_splits(catalog: Catalog) -> list[Outfit]:
    if all(outfit.split for outfit in catalog.outfits):
        return catalog.outfits
    if unsplit := any(outfit.split for outfit in catalog.outfits) and next(o for o in catalog.outfits if not o.split):
        raise InputError(f"outfits.csv gives a split for some outfits but none for “{unsplit.id}”.")
    homes = {item.id: item.split for item in catalog.pieces.values() if item.split} or _choose_homes(catalog)
    outfits = []
    for outfit in catalog.outfits:
        # An outfit goes where most of its items are, and loses the rest.
        counts = Counter(homes.get(id_) for id_ in outfit.pieces)
        split = max(reversed(SPLITS), key=counts.__getitem__)
        outfits.append(replace(outfit, pieces=tuple(p for p in outfit.pieces if homes.get(p) == split), split=split))
    return outfits


def _choose_homes(catalog: Catalog) -> dict[str, str]:
    """Deal the outfits out at random; each photo then belongs to the split that wears it most."""
    rng = random.Random(0)
    photo = {id_: hashlib.sha256(item.image.read_bytes()).digest() for id_, item in catalog.pieces.items()}
    votes: dict[bytes, Counter[str]] = defaultdict(Counter)
    dealt = [split for split, share in zip(SPLITS, _SHARES, strict=True) for _ in range(round(20 * share))]
    for number, outfit in enumerate(rng.sample(catalog.outfits, len(catalog.outfits))):
        for id_ in outfit.pieces:
            votes[photo[id_]][dealt[number * 7 % 20]] += 1
    return {id_: max(reversed(SPLITS), key=votes[photo[id_]].__getitem__) for id_ in catalog.pieces}


def _split(catalog: Catalog, outfits: list[Outfit], name: str) -> Split:
    outfits = [outfit for outfit in outfits if len(outfit.pieces) > 1]
    used = {id_ for outfit in outfits for id_ in outfit.pieces}
    items = [item for item in catalog.pieces.values() if item.id in used or item.split == name]
    place = {item.id: index for index, item in enumerate(items)}

    def places(ids: Sequence[str]) -> Indices:
        for id_ in ids:
            if id_ not in place:
                items.append(catalog.pieces[id_])
                place[id_] = len(place)
        return tuple(place[id_] for id_ in ids)

    members = [places(outfit.pieces) for outfit in outfits]
    blanks = _read_questions(
        catalog.folder / f"fitb_{name}.jsonl",
        lambda line: Blank(places(line["items"]), places(line["candidates"]), places([line["answer"]])[0]),
    )
    labelled = _read_questions(
        catalog.folder / f"compatibility_{name}.jsonl",
        lambda line: Labelled(places(line["items"]), bool(int(line["label"]))),
    )
    made = ([], []) if blanks and labelled else make_questions(items, members)
    return Split(items, members, blanks or made[0], labelled or made[1])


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
