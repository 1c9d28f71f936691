"""What a visitor can download. Each writes a file and returns its name."""

import re
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from starlette.datastructures import QueryParams

from fashion_demo.errors import InputError
from fashion_demo.pilot import report
from fashion_demo.pilot.personal import personal_files
from fashion_demo.pilot.training_set import training_files
from fashion_demo.store.looks import find_look, list_looks
from fashion_demo.store.wardrobes import list_captions
from fashion_demo.tables import spreadsheet
from fashion_demo.ui.tabs.lead import everyones_votes
from fashion_demo.ui.visit import Visit

_CAPTION_COLUMNS = ("occasion", "style", "season", "style_caption", "attribute_caption")


def _look(visit: Visit, query: QueryParams, path: Path) -> str:
    from fashion_demo.ui.exports import sheets

    look = find_look(visit.store, visit.owner, query.get("look", ""))
    sheets.write_look(look, visit.worn_in(look), path)
    return (" ".join(re.findall(r"[^\W_]+", look.name))[:60] or "Look") + ".png"


def _lookbook(visit: Visit, query: QueryParams, path: Path) -> str:
    from fashion_demo.ui.exports import sheets

    if not (looks := list_looks(visit.store, visit.owner, query.getlist("look"))):
        raise InputError("Tick the looks that you want in the lookbook.")
    sheets.write_lookbook(((look, visit.worn_in(look)) for look in looks), path)
    return "Lookbook.pdf"


def _heatmaps(visit: Visit, query: QueryParams, path: Path) -> str:
    from fashion_demo.ui.exports import sheets

    photo = visit.garment(query.get("ref", "")).open()
    sheets.write_contact_sheet(photo.image, visit.caption(photo), path)
    return "Heatmaps.png"


def _captions(visit: Visit, query: QueryParams, path: Path) -> str:
    rows = [[p.name, *map(texts.get, _CAPTION_COLUMNS)] for p, texts in list_captions(visit.store, visit.owner)]
    path.write_bytes(spreadsheet(("image", *_CAPTION_COLUMNS), rows))
    return "Captions.csv"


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


DOWNLOADS: dict[str, Callable[[Visit, QueryParams, Path], str]] = {
    "look": _look,
    "lookbook": _lookbook,
    "heatmaps": _heatmaps,
    "captions": _captions,
    "my-data": _my_data,
    "feedback": _feedback,
}
