"""The main actions as named Gradio endpoints. Pieces go by the ids that `/pieces` and `/add_piece` give."""

import inspect
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

import gradio as gr
from gradio import FileData
from pydantic import ValidationError, validate_call

from fashion_demo.errors import FashionDemoError
from fashion_demo.photos import Photo
from fashion_demo.store.cases import Task
from fashion_demo.store.looks import list_looks
from fashion_demo.ui.server import uploads
from fashion_demo.ui.server.visitors import visitor_of
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.visit import Source, Visit

Json = dict[str, Any]


def pieces(visit: Visit, source: Source = "mine") -> list[Json]:
    """The pieces of your wardrobe, or of the shared catalogue."""
    garments = visit.shelf(source).all()
    return [{"id": g.ref, "name": g.name, "type": g.type, "description": g.description} for g in garments]


def add_piece(visit: Visit, photo: FileData, type: str = "", description: str = "") -> Json:
    """Add a photo to your wardrobe. Its type is detected and a description suggested, unless you give them."""
    piece, new = visit.add(_photo(photo), type, description)
    return {"id": piece.id, "name": piece.name, "type": piece.type, "description": piece.description, "new": new}


def delete_piece(visit: Visit, piece: str) -> bool:
    """Delete one of your pieces."""
    visit.delete(visit.garment(piece).ref)
    return True


def score(visit: Visit, pieces: list[str]) -> Json:
    """Score an outfit from 0 to 100, with its pairs and its weakest piece."""
    result = visit.stylist.score(visit.items(pieces))
    return asdict(result) | {"pairs": [pair._asdict() for pair in result.pairs]}


def fill_blank(visit: Visit, pieces: list[str], candidates: list[str]) -> Json:
    """Score each candidate as the outfit's missing piece."""
    return asdict(visit.stylist.fill_blank(visit.items(pieces), visit.items(candidates)))


def swaps(visit: Visit, pieces: list[str], index: int, source: Source = "mine") -> list[Json]:
    """The pieces that would raise the score most in place of the one at this index."""
    return [asdict(s) for s in visit.stylist.swaps(visit.items(pieces), index, visit.shelf(source).ready())]


def complete(visit: Visit, pieces: list[str], source: Source = "mine") -> list[Json]:
    """Up to five whole outfits that keep these pieces."""
    return [asdict(look) for look in visit.stylist.complete(visit.items(pieces), visit.shelf(source).ready())]


def search(visit: Visit, query: str, source: Source = "mine") -> list[str]:
    """The pieces nearest to some words, nearest first."""
    return visit.stylist.search(query, visit.shelf(source).ready())


def caption(visit: Visit, photo: FileData) -> Json:
    """Caption a dress. The photo is not added to your wardrobe."""
    result = visit.caption(loaded := _photo(photo))
    visit.studio.forget_photos([loaded.digest])
    return result.summary() | {"looks": result.looks}


def save_look(visit: Visit, pieces: list[str], name: str = "") -> Json:
    """Save an outfit among your looks."""
    return asdict(visit.save_look(pieces, name))


def looks(visit: Visit) -> list[Json]:
    """Your saved looks."""
    return [asdict(look) for look in list_looks(visit.store, visit.owner)]


def vote(
    visit: Visit, task: Task, pieces: list[str], agree: bool, candidates: list[str] | None = None, comment: str = ""
) -> bool:
    """Agree or disagree with a score, swap, blank or caption. Voting again changes the vote."""
    visit.vote(visit.case(task, pieces, candidates or []), agree, comment=comment or None)
    return True


def add_endpoints(studio: Studio) -> None:
    quick = (pieces, delete_piece, score, fill_blank, swaps, complete, search, save_look, looks, vote)
    for queue, workers, functions in (("quick", 8, quick), ("photos", 2, (add_piece, caption))):
        for function in functions:
            gr.api(_endpoint(studio, function), concurrency_id=queue, concurrency_limit=workers)


def _endpoint(studio: Studio, function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with Gradio's request in place of the visit, and with its arguments checked."""
    first, *rest = inspect.signature(function).parameters.values()
    function.__annotations__[first.name] = Any
    checked = validate_call(function)

    @wraps(function, assigned=("__name__", "__doc__"))
    def endpoint(*arguments: Any) -> Any:
        *given, request = arguments
        try:
            return checked(Visit(studio, visitor_of(request)), *given)
        except FashionDemoError as error:
            message = str(error)
        except ValidationError as error:
            message = f"{rest[int(error.errors()[0]['loc'][0]) - 1].name}: {error.errors()[0]['msg']}."
        raise gr.Error(message, print_exception=False)

    parameters = [*rest, first.replace(name="request", annotation=gr.Request, default=None)]
    endpoint.__signature__ = inspect.signature(function).replace(parameters=parameters)  # type: ignore[attr-defined]
    endpoint.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return endpoint


def _photo(file: FileData) -> Photo:
    return uploads.read_photo(file.path, file.orig_name)
