"""What a visitor can download. Each writes a file and returns its name."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from PIL import Image
from starlette.datastructures import QueryParams

from fashion_demo.errors import InputError
from fashion_demo.pilot import report
from fashion_demo.pilot.personal import personal_files
from fashion_demo.pilot.training_set import training_files
from fashion_demo.store.clients import UNNAMED
from fashion_demo.store.lookbooks import StoredLookbook, list_lookbooks
from fashion_demo.store.looks import Look
from fashion_demo.tables import spreadsheet
from fashion_demo.ui.tabs.lead import everyones_votes
from fashion_demo.ui.views.reasons import lines
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import CATALOG
from fashion_demo.ui.work import captions, looks
lazy from fashion_demo.styling import lookbook
lazy from fashion_demo.ui.exports.contact_sheet import write_contact_sheet

_CAPTION_COLUMNS = ("occasion", "style", "season", "style_caption", "attribute_caption")


class _Pages:
    """Looks as the lookbook takes them. An item that is in several is drawn, and embedded, once."""

    def __init__(self, visit: Visit, scores: bool) -> None:
        self.visit, self.scores = visit, scores
        self.cutouts: dict[str, lookbook.Cutout] = {}

    def page(self, look: Look) -> lookbook.LookPage:
        visit = self.visit
        refs = looks.refs_of(visit, look)
        for item in visit.items([ref for ref in refs if ref not in self.cutouts]):
            image = Image.open(io.BytesIO(visit.studio.picture(item, "cutout"))).convert("RGBA")
            self.cutouts[item.ref] = lookbook.Cutout(item.label, item.type, image)
        page = lookbook.LookPage(look.name, [self.cutouts[ref] for ref in refs], look.note or "")
        if not self.scores:
            return page
        result = visit.stylist.score(visit.encoded(refs))
        return replace(page, score=result.score, reasons=[line.reason.text for line in lines(result) if line.points])

    def lists(self) -> tuple[list[lookbook.Cutout], list[lookbook.Cutout]]:
        """To pack and to buy. The catalogue's items are to buy only beside the client's own."""
        listed = [cutout for ref, cutout in self.cutouts.items() if ref.startswith(CATALOG)]
        own = [cutout for ref, cutout in self.cutouts.items() if not ref.startswith(CATALOG)]
        return (own, listed) if own else (listed, [])


def _chosen_book(visit: Visit, query: QueryParams) -> StoredLookbook | None:
    return next((book for book in list_lookbooks(*visit.scope) if query.get("book") in (None, book.id)), None)


def _look(visit: Visit, query: QueryParams, path: Path) -> str:
    look, book = visit.look(query.get("look", "")), _chosen_book(visit, query)
    lookbook.write_png(_Pages(visit, bool(book and book.scores)).page(look), path)
    return f"{_file_name(look.name) or 'Look'}.png"


def _lookbook(visit: Visit, query: QueryParams, path: Path) -> str:
    if not ((book := _chosen_book(visit, query)) and book.looks):
        raise InputError("Tick the looks that you want in the lookbook.")
    pages, client = _Pages(visit, book.scores), visit.client
    laid_out = [pages.page(visit.look(id_)) for id_ in book.looks]
    name, brief = "" if client.name == UNNAMED else client.name, (client.brief or {}).get("text", "")
    lookbook.write_pdf(lookbook.Lookbook(book.name, laid_out, name, book.stylist or "", brief, *pages.lists()), path)
    return f"{_file_name(f'{name} {book.name}') or 'Lookbook'}.pdf"


def _heatmaps(visit: Visit, query: QueryParams, path: Path) -> str:
    item = visit.item(query.get("ref", ""))
    written, kept = captions.caption(visit, item.ref)
    write_contact_sheet(item.open().image, written, path, kept.style_caption, kept.attribute_caption)
    return "Heatmaps.png"


def _captions(visit: Visit, query: QueryParams, path: Path) -> str:
    visit.mine.ready()
    dresses = [(item, kept or captions.caption(visit, item.ref)[1]) for item, kept in captions.table(visit)]
    rows = [[item.name, *map(kept.texts.get, _CAPTION_COLUMNS)] for item, kept in dresses]
    path.write_bytes(spreadsheet(("image", *_CAPTION_COLUMNS), rows))
    return "Captions.csv"


def _file_name(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))[:60]


def _my_data(visit: Visit, query: QueryParams, path: Path) -> str:
    _zip(personal_files(visit.store, visit.owner), path)
    return "My Fashion Demo data.zip"


def _feedback(visit: Visit, query: QueryParams, path: Path) -> str:
    votes, form = everyones_votes(visit), query.get("form")
    if form in ("csv", "jsonl"):
        path.write_bytes((report.as_csv if form == "csv" else report.as_jsonl)(votes))
        return f"Feedback.{form}"
    training = form == "training-set"
    _zip((training_files if training else report.disagreement_files)(visit.store, votes), path)
    return "Training set.zip" if training else "Disagreements.zip"


def _zip(files: Iterable[tuple[str, bytes]], path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)


DOWNLOADS: frozendict[str, Callable[[Visit, QueryParams, Path], str]] = frozendict(
    {
        "look": _look,
        "lookbook": _lookbook,
        "heatmaps": _heatmaps,
        "captions": _captions,
        "my-data": _my_data,
        "feedback": _feedback,
    }
)
