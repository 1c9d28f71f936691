"""Commands that answer a stylist's questions."""

import sys
import tempfile
from dataclasses import asdict, replace
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option
lazy from tqdm import tqdm

from fashion_demo.cli.options import CaptionModel, FusionModel, Json, Segmenter, show
from fashion_demo.errors import InputError
from fashion_demo.files import replacing
from fashion_demo.limits import MAX_CANDIDATES, MAX_PIECES
lazy from fashion_demo.catalog import find_photos
lazy from fashion_demo.items import Item
lazy from fashion_demo.outfits.scoring import OutfitScore
lazy from fashion_demo.photos import load_photo
lazy from fashion_demo.segmenter.cutouts import cut_out
lazy from fashion_demo.stylist import Stylist
lazy from fashion_demo.tables import spreadsheet

Photos = Annotated[list[Path], Argument(help="A photo of each piece.")]
Types = Annotated[list[str] | None, Option("--type", help="Once for each photo, in order; '' detects it.")]
Descriptions = Annotated[list[str] | None, Option("--description", help="Once for each photo, in order.")]


def score(
    photos: Photos,
    types: Types = None,
    descriptions: Descriptions = None,
    fusion_model: FusionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Score an outfit from 0 to 100."""
    stylist, items = _items(photos, types, descriptions, fusion_model, segmenter)
    show(*_scored(stylist.score(items), items), as_json)


def pieces(
    photo: Annotated[Path, Argument(help="A worn outfit or a flat-lay.")],
    out: Annotated[Path | None, Option(help="Write each cut-out to this folder, as a PNG.")] = None,
    fusion_model: FusionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Find every piece in one photo, and score them as an outfit."""
    loaded = load_photo(photo)
    stylist = Stylist.load(fusion_model, segmenter=segmenter)
    items = [replace(item, name=item.traits.name()) for item in stylist.pieces(loaded)]
    for number, item in enumerate(items, start=1) if out else ():
        with replacing(Path(out or "", f"{photo.stem} {number} {item.type}.png")) as draft:
            cut_out(loaded.image, item.mask).save(draft)
    result, lines = _scored(stylist.score(items), items) if len(items) > 1 else ({"items": _listed(items)}, [])
    show(result, [*(f"{item.type}: {item.name}" for item in items), *lines], as_json)


def fitb(
    photos: Photos,
    candidates: Annotated[list[Path], Option("--candidate", "-c", help="A photo; give it once for each candidate.")],
    types: Types = None,
    descriptions: Descriptions = None,
    fusion_model: FusionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Fill in the blank: rank the candidates that could complete an outfit."""
    stylist, items = _items([*photos, *candidates], types, descriptions, fusion_model, segmenter)
    outfit, options = items[: len(photos)], items[len(photos) :]
    choice = stylist.fill_blank(outfit, options)
    lines = (" ".join([f"{choice.scores[n]:4.0f} ", options[n].name, *choice.problems[n]]) for n in choice.ranking)
    show(asdict(choice) | {"items": _listed(outfit), "candidates": _listed(options)}, lines, as_json)


def caption(
    photos: Annotated[list[Path], Argument(help="Photos of dresses, or folders of them.")],
    csv: Annotated[Path | None, Option(help="Also write the captions to this table.")] = None,
    look: Annotated[str | None, Option(help="Write for this look, such as office [default: the likeliest].")] = None,
    is_dress: Annotated[bool, Option("--is-dress", help="Caption each photo, whatever it seems to show.")] = False,
    caption_model: CaptionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Caption dresses. With several, a bad photo is named and the rest are captioned."""
    paths = [path for given in photos for path in (find_photos(given) if given.is_dir() else [given])]
    if not paths:
        raise InputError(f"{photos[0]} holds no photos.")
    if csv:
        _check_writable(csv)
    single = len(photos) == 1 and not photos[0].is_dir()
    stylist = Stylist.load(caption_model=caption_model, segmenter=segmenter)
    stylist.writer.check_look(look)
    rows: list[dict[str, Any]] = []
    for path in tqdm(paths, "Captioning", unit=" photos", leave=False, disable=single or None):
        try:
            rows.append({"image": str(path), **stylist.caption(path, look=look, is_dress=is_dress).summary()})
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
    photos: list[Path],
    types: list[str] | None,
    descriptions: list[str] | None,
    fusion_model: str | None,
    segmenter: str | None,
) -> tuple[Stylist, list[Item]]:
    if len(photos) > MAX_PIECES + MAX_CANDIDATES:
        raise InputError(f"The most is {MAX_PIECES} pieces and {MAX_CANDIDATES} candidates, not {len(photos)} photos.")
    for option, values in (("--type", types), ("--description", descriptions)):
        if values and len(values) != len(photos):
            raise InputError(f"Give {option} once for each of the {len(photos)} photos, not {len(values)} times.")
    loaded = list(map(load_photo, photos))  # a bad file is named before the models take seconds to load

    stylist = Stylist.load(fusion_model, segmenter=segmenter)
    return stylist, list(stylist.items(zip_longest(loaded, types or [], descriptions or [])))


def _listed(items: list[Item]) -> list[dict[str, Any]]:
    return [
        {"name": item.name, "type": item.type, "description": item.description, "traits": asdict(item.traits)}
        for item in items
    ]


def _scored(result: OutfitScore, items: list[Item]) -> tuple[dict[str, Any], list[str]]:
    lines = [
        f"{result.score:.0f} of 100. Weakest piece: {items[result.weakest].name}",
        *(f"{pair.score:4.0f}  {items[pair.first].name} + {items[pair.second].name}" for pair in result.pairs),
        f"From a usual outfit's {result.base:.1f}:",
        *(f"{reason.effect:+6.1f}  {reason.text}." for reason in result.reasons),
        *(f"It still needs {what}." for what in result.missing),
    ]
    return asdict(result) | {"pairs": [pair._asdict() for pair in result.pairs], "items": _listed(items)}, lines


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give --csv the name of a file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
