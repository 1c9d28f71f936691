"""Commands that style a client's wardrobe: a folder of photos, optionally with `items.csv`."""

import sys
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
lazy from tqdm import tqdm

from fashion_demo.cli.options import FusionModel, Json, Segmenter, show
from fashion_demo.errors import InputError
from fashion_demo.files import replacing
lazy from fashion_demo.catalog import Catalog, read_catalog
lazy from fashion_demo.photos import load_photo
lazy from fashion_demo.segmenter.cutouts import cut_out
lazy from fashion_demo.styling.briefs import Brief
lazy from fashion_demo.styling.lookbook import Cutout, Lookbook, LookPage, write_pdf
lazy from fashion_demo.styling.pool import Completion
lazy from fashion_demo.styling.rack import Rack
lazy from fashion_demo.stylist import Stylist

Folder = Annotated[Path, Argument(help="A folder with a photo of each of the client's pieces.")]
Words = Annotated[str, Option("--brief", help='What the clothes are for, such as "a wedding in Rome in June".')]
Count = Annotated[int, Option(min=1, help="How many.")]
Pdf = Annotated[Path | None, Option(help="Also write a lookbook to this file.")]
Name = Annotated[str, Option(help="For the lookbook's cover.")]


def looks(
    wardrobe: Folder,
    brief: Words = "",
    count: Count = 5,
    pdf: Pdf = None,
    client: Name = "",
    fusion_model: FusionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Suggest looks from a wardrobe."""
    job = _Job(wardrobe, brief, fusion_model, segmenter)
    found = job.stylist.complete([], job.rack, count, job.brief)
    job.show({"looks": list(map(asdict, found))}, map(_line, found), as_json)
    if pdf:
        job.write_lookbook(pdf, client, found)


def capsule(
    wardrobe: Folder,
    brief: Words = "",
    looks: Count = 5,
    pdf: Pdf = None,
    client: Name = "",
    fusion_model: FusionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Pack the fewest pieces that make so many looks."""
    job = _Job(wardrobe, brief, fusion_model, segmenter)
    found = job.stylist.capsule(job.rack, looks, job.brief)
    job.show(asdict(found), [f"Pack: {', '.join(found.pieces) or 'nothing'}", *map(_line, found.looks)], as_json)
    if pdf:
        job.write_lookbook(pdf, client, found.looks, found.pieces)


def gaps(
    wardrobe: Folder,
    catalogue: Annotated[Path, Argument(help="A folder of the pieces that could be bought.")],
    brief: Words = "",
    count: Count = 5,
    fusion_model: FusionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Say which of a catalogue's pieces would unlock the most new looks."""
    offered, job = read_catalog(catalogue), _Job(wardrobe, brief, fusion_model, segmenter)
    found = job.stylist.gaps(job.rack, _racked(job.stylist, offered), count, job.brief)
    lines = [line for gap in found for line in (f"{gap.piece} unlocks {gap.unlocks}:", *map(_line, gap.looks))]
    job.show({"gaps": list(map(asdict, found))}, lines or ["Nothing in the catalogue unlocks a new look."], as_json)


class _Job:
    def __init__(self, folder: Path, words: str, fusion_model: str | None, segmenter: str | None) -> None:
        self.catalog = read_catalog(folder)  # a bad folder is named before the models take seconds to load
        self.stylist = Stylist.load(fusion_model, segmenter=segmenter)
        self.brief: Brief = self.stylist.brief(words)
        self.rack = _racked(self.stylist, self.catalog)

    def show(self, result: dict[str, Any], lines: Iterable[str], as_json: bool) -> None:
        lacks = self.stylist.lacks(self.rack, self.brief)
        opening = [f"Brief: {self.brief.summary()}.", *lacks]
        show({"brief": asdict(self.brief), "lacks": lacks} | result, [*opening, *lines], as_json)

    def write_lookbook(
        self, path: Path, client: str, looks: list[Completion[str]], packing: Iterable[str] = ()
    ) -> None:
        cutouts = {id_: self._cutout(id_) for id_ in {id_ for look in looks for id_ in look.added}}
        pages = [LookPage("", [cutouts[id_] for id_ in look.added]) for look in looks]
        book = Lookbook("Lookbook", pages, client, brief=self.brief.text, packing=[cutouts[id_] for id_ in packing])
        with replacing(path) as draft:
            write_pdf(book, draft)

    def _cutout(self, id_: str) -> Cutout:
        listed = self.catalog.pieces[id_]
        item = self.stylist.item(photo := load_photo(listed.image), listed.type, listed.description)
        return Cutout(item.description or self.stylist.describe(item), item.type, cut_out(photo.image, item.mask))


def _racked(stylist: Stylist, catalog: Catalog) -> Rack[str]:
    """A bad photo is named and left out."""
    rack: Rack[str] = stylist.rack()
    for id_, listed in tqdm(catalog.pieces.items(), "Reading", unit=" photos", leave=False, disable=None):
        try:
            rack.add(id_, stylist.item(listed.image, listed.type, listed.description))
        except InputError as error:
            tqdm.write(f"Left out: {error}", file=sys.stderr)
    return rack


def _line(look: Completion[str]) -> str:
    return f"{look.score:4.0f}  {' + '.join(look.added)}{'' if look.good else '  (the nearest there is)'}"
