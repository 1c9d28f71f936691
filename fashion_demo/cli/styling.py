"""Commands that answer a stylist's questions."""

import sys
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from fashion_demo.cli.options import CaptionModel, FusionModel, Json, show
from fashion_demo.errors import InputError

if TYPE_CHECKING:
    from fashion_demo.items import Item
    from fashion_demo.stylist import Stylist

Photos = Annotated[list[Path], Argument(help="A photo of each piece.")]
Types = Annotated[list[str] | None, Option("--type", help="Once for each photo, in order; '' detects it.")]
Descriptions = Annotated[list[str] | None, Option("--description", help="Once for each photo, in order.")]


def score(
    photos: Photos,
    types: Types = None,
    descriptions: Descriptions = None,
    fusion_model: FusionModel = None,
    as_json: Json = False,
) -> None:
    """Score an outfit from 0 to 100."""
    stylist, items = _items(photos, types, descriptions, fusion_model)
    result = stylist.score(items)
    lines = [
        f"{result.score:.0f} of 100. Weakest piece: {items[result.weakest].name}",
        *(f"{pair.score:4.0f}  {items[pair.first].name} + {items[pair.second].name}" for pair in result.pairs),
        *result.problems,
        *(f"It still needs {what}." for what in result.missing),
    ]
    pairs = [pair._asdict() for pair in result.pairs]
    show(asdict(result) | {"pairs": pairs, "items": _listed(items)}, lines, as_json)


def fitb(
    photos: Photos,
    candidates: Annotated[list[Path], Option("--candidate", "-c", help="A photo; give it once for each candidate.")],
    types: Types = None,
    descriptions: Descriptions = None,
    fusion_model: FusionModel = None,
    as_json: Json = False,
) -> None:
    """Fill in the blank: rank the candidates that could complete an outfit."""
    stylist, items = _items([*photos, *candidates], types, descriptions, fusion_model)
    outfit, options = items[: len(photos)], items[len(photos) :]
    choice = stylist.fill_blank(outfit, options)
    lines = (" ".join([f"{choice.scores[n]:4.0f} ", options[n].name, *choice.problems[n]]) for n in choice.ranking)
    show(asdict(choice) | {"items": _listed(outfit), "candidates": _listed(options)}, lines, as_json)


def caption(
    photos: Annotated[list[Path], Argument(help="Photos of dresses, or folders of them.")],
    csv: Annotated[Path | None, Option(help="Also write the captions to this table.")] = None,
    caption_model: CaptionModel = None,
    as_json: Json = False,
) -> None:
    """Caption dresses. With several, a bad photo is named and the rest are captioned."""
    from tqdm import tqdm

    from fashion_demo.catalog import find_photos
    from fashion_demo.files import replacing
    from fashion_demo.stylist import Stylist
    from fashion_demo.tables import spreadsheet

    paths = [path for given in photos for path in (find_photos(given) if given.is_dir() else [given])]
    if not paths:
        raise InputError(f"{photos[0]} holds no photos.")
    single = len(photos) == 1 and not photos[0].is_dir()
    stylist = Stylist.load(caption_model=caption_model)
    rows: list[dict[str, Any]] = []
    for path in tqdm(paths, "Captioning", unit=" photos", leave=False, disable=single or None):
        try:
            rows.append({"image": str(path), **stylist.caption(path).summary()})
        except InputError as error:
            tqdm.write(str(error), file=sys.stderr)
    if rows and csv:
        with replacing(csv) as draft:
            draft.write_bytes(spreadsheet(list(rows[0]), [list(row.values()) for row in rows]))
    if rows:
        lines = (f"{row['image']}\n  {row['style_caption']}\n  {row['attribute_caption']}" for row in rows)
        show(rows[0] if single else rows, lines, as_json)
    if len(rows) < len(paths):
        raise Exit(1)


def _items(
    photos: list[Path], types: list[str] | None, descriptions: list[str] | None, fusion_model: str | None
) -> tuple[Stylist, list[Item]]:
    from fashion_demo.limits import MAX_CANDIDATES, MAX_PIECES
    from fashion_demo.photos import load_photo

    if len(photos) > MAX_PIECES + MAX_CANDIDATES:
        raise InputError(f"The most is {MAX_PIECES} pieces and {MAX_CANDIDATES} candidates, not {len(photos)} photos.")
    for option, values in (("--type", types), ("--description", descriptions)):
        if values and len(values) != len(photos):
            raise InputError(f"Give {option} once for each of the {len(photos)} photos, not {len(values)} times.")
    loaded = list(map(load_photo, photos))  # a bad file is named before the models take seconds to load

    from fashion_demo.stylist import Stylist

    stylist = Stylist.load(fusion_model)
    return stylist, list(stylist.items(zip_longest(loaded, types or [], descriptions or [])))


def _listed(items: list[Item]) -> list[dict[str, str | None]]:
    return [{"name": item.name, "type": item.type, "description": item.description} for item in items]
