"""The main actions as named Gradio endpoints. Pieces go by the ids that `/pieces` and `/add_piece` give."""

import inspect
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any, Literal

import gradio as gr
from gradio import FileData
from pydantic import ValidationError, validate_call

from fashion_demo.errors import FashionDemoError
from fashion_demo.limits import MAX_NAME, checked_text
from fashion_demo.photos import Photo
from fashion_demo.store import clients as people
from fashion_demo.store import lookbooks as books
from fashion_demo.store.cases import Task
from fashion_demo.store.looks import annotate_look, move_look
from fashion_demo.styling.briefs import Brief
from fashion_demo.ui.server import uploads
from fashion_demo.ui.server.visitors import visitor_of
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.visit import Source, Visit
from fashion_demo.ui.wardrobe import WardrobeItem
from fashion_demo.ui.work import briefs, items
from fashion_demo.ui.work import looks as saved

Json = dict[str, Any]
Reading = Literal["formality", "warmth", "colours", "avoid"]


def pieces(visit: Visit, source: Source = "mine") -> list[Json]:
    """The pieces of your wardrobe, or of the shared catalogue."""
    return list(map(_described, visit.wardrobe(source).all()))


def add_piece(visit: Visit, photo: FileData, type: str = "", description: str = "") -> Json:
    """Add a photo's main piece to your wardrobe, or the one of that type. Without a type, it must show clothes."""
    ref, new = items.add(visit, _photo(photo), type, description)
    return piece(visit, ref) | {"new": new}


def pieces_of_a_photo(visit: Visit, photo: FileData) -> list[Json]:
    """Add every piece of a worn outfit or a flat-lay to your wardrobe."""
    return [piece(visit, ref) | {"new": new} for ref, new in items.add_all(visit, _photo(photo))]


def piece(visit: Visit, id: str) -> Json:
    """One piece, with its traits."""
    return _described(*visit.items([id])) | {"traits": asdict(visit.encoded([id])[0].traits)}


def change_piece(
    visit: Visit, id: str, type: str = "", description: str | None = None, traits: dict[str, Any] | None = None
) -> Json:
    """Correct one of your pieces. What you leave out stays as it is, and an empty trait is read from the photo."""
    items.change(visit, id, type, description, traits)
    return piece(visit, id)


def send_piece(visit: Visit, piece: str, to: str, keep: bool = True) -> str:
    """Copy a piece to another client's wardrobe, or move it unless `keep`. Gives its id there."""
    return items.send(visit, piece, to, keep)


def delete_piece(visit: Visit, piece: str) -> bool:
    """Delete one of your pieces."""
    items.delete(visit, piece)
    return True


def score(visit: Visit, pieces: list[str]) -> Json:
    """Score an outfit from 0 to 100, with its base, reasons, pairs and weakest piece."""
    result = visit.stylist.score(visit.encoded(pieces))
    return asdict(result) | {"pairs": [pair._asdict() for pair in result.pairs]}


def fill_blank(visit: Visit, pieces: list[str], candidates: list[str]) -> Json:
    """Score each candidate as the outfit's missing piece."""
    return asdict(visit.stylist.fill_blank(visit.encoded(pieces), visit.encoded(candidates)))


def explain(visit: Visit, piece: str, others: list[str], facet: str = "match") -> Json:
    """The regions, words and evidence behind one facet. The maps cover the piece's whole photo."""
    why = visit.stylist.explain(visit.encoded([piece])[0], visit.encoded(others), facet)
    return asdict(why) | {"regions": why.regions.tolist(), "evidence": why.evidence.tolist()}


def set_brief(visit: Visit, text: str, corrections: dict[Reading, Any] | None = None) -> Json | None:
    """Say what the client's clothes are for, and get how that was read. Suggestions follow it until it is empty."""
    briefs.read(visit, text)
    if corrections:
        briefs.correct(visit, **{str(name): value for name, value in corrections.items()})
    return visit.client.brief


def swaps(visit: Visit, pieces: list[str], index: int, source: Source = "mine", brief: str = "") -> list[Json]:
    """The pieces that would raise the score most in place of the one at this index."""
    rack = visit.wardrobe(source).ready()
    return list(map(asdict, visit.stylist.swaps(visit.encoded(pieces), index, rack, brief=_brief(visit, brief))))


def complete(
    visit: Visit, pieces: list[str], source: Source = "mine", brief: str = "", seen: list[list[str]] | None = None
) -> list[Json]:
    """Up to five whole outfits that keep these pieces. For more, give the `added` of each so far as `seen`."""
    rack = visit.wardrobe(source).ready()
    return list(
        map(asdict, visit.stylist.complete(visit.encoded(pieces), rack, brief=_brief(visit, brief), seen=seen or ()))
    )


def lacks(visit: Visit, source: Source = "mine", brief: str = "") -> list[str]:
    """What the wardrobe would need to meet the brief."""
    return visit.stylist.lacks(visit.wardrobe(source).ready(), _brief(visit, brief))


def capsule(visit: Visit, looks: int = 5, source: Source = "mine", brief: str = "") -> Json:
    """The fewest pieces that make so many good, different looks."""
    return asdict(visit.stylist.capsule(visit.wardrobe(source).ready(), looks, _brief(visit, brief)))


def gaps(visit: Visit, brief: str = "") -> list[Json]:
    """What to buy: the catalogue's pieces that unlock the most new looks with yours."""
    racks = visit.mine.ready(), visit.studio.catalog.ready()
    return list(map(asdict, visit.stylist.gaps(*racks, brief=_brief(visit, brief))))


def search(visit: Visit, query: str, source: Source = "mine", page: int = 1) -> list[str]:
    """The pieces nearest to some words, an id or a file name: 24 a page, and none when nothing is near."""
    found = visit.stylist.search_page(query, visit.wardrobe(source).ready(), page)
    return found.keys if page <= found.pages else []


def caption(visit: Visit, photo: FileData, look: str = "", is_dress: bool = False) -> Json:
    """Caption a dress, for its likeliest look or for this one. The photo is not added to your wardrobe."""
    loaded = _photo(photo)
    try:
        visit.studio.make_way()
        result = visit.stylist.caption(loaded, look=look or None, is_dress=is_dress)
    finally:
        visit.stylist.forget(loaded.digest)
    return result.summary() | {"looks": result.looks, "look": result.look}


def save_look(visit: Visit, pieces: list[str], name: str = "") -> Json:
    """Save an outfit among your looks."""
    return asdict(saved.save(visit, pieces, name))


def update_look(
    visit: Visit,
    look: str,
    pieces: list[str] | None = None,
    name: str | None = None,
    note: str | None = None,
    position: int | None = None,
) -> Json:
    """Change a saved look, or move it to a position counted from 0. What you leave out stays as it is."""
    annotate_look(*visit.scope, look, name or None, note)
    if pieces:
        saved.update(visit, look, pieces)
    if position is not None:
        move_look(*visit.scope, look, position)
    visit.reload()
    return asdict(saved.rescored(visit, visit.look(look)))


def delete_look(visit: Visit, look: str) -> bool:
    """Delete a saved look."""
    saved.delete(visit, visit.look(look).id)
    return True


def looks(visit: Visit) -> list[Json]:
    """Your saved looks in their order, with today's scores."""
    return [asdict(saved.rescored(visit, look)) for look in visit.looks.values()]


def lookbooks(visit: Visit) -> list[Json]:
    """Your lookbooks. Each is a PDF at `fashion/download/lookbook?book=ID&client=ID`."""
    return list(map(asdict, books.list_lookbooks(*visit.scope)))


def add_lookbook(visit: Visit, name: str, looks: list[str], stylist: str = "", scores: bool = False) -> Json:
    """Make a lookbook of some saved looks."""
    signed: Json = {"stylist": text} if (text := checked_text(stylist, MAX_NAME, "name")) else {}
    book = books.add_lookbook(*visit.scope, name, [visit.look(id_).id for id_ in looks])
    books.change_lookbook(*visit.scope, book.id, scores=scores, **signed)
    return next(found for found in lookbooks(visit) if found["id"] == book.id)


def clients(visit: Visit) -> list[Json]:
    """Your clients. Give an id as `client` to any endpoint; without one it works for the first."""
    return [{"id": client.id, "name": client.name, "brief": client.brief} for client in visit.clients]


def add_client(visit: Visit, name: str) -> str:
    """Add a client with an empty wardrobe, and give their id."""
    return people.add_client(visit.store, visit.owner, name).id


def rename_client(visit: Visit, name: str) -> bool:
    """Give the client another name."""
    people.change_client(*visit.scope, name=name)
    return True


def delete_client(visit: Visit, id: str) -> bool:
    """Delete a client with their wardrobe, looks and lookbooks."""
    visit.studio.forget(visit.owner, people.delete_client(visit.store, visit.owner, id))
    return True


def vote(
    visit: Visit,
    task: Task,
    pieces: list[str],
    agree: bool,
    candidates: list[str] | None = None,
    comment: str = "",
    direction: str = "",
    fault: str = "",
) -> bool:
    """Agree or disagree with a score, swap, blank or caption. Voting again changes the vote."""
    details: Json = {"comment": comment or None, "direction": direction or None, "fault": fault or None}
    visit.vote(visit.case(task, pieces, candidates or []), agree, **details)
    return True


def add_endpoints(studio: Studio) -> None:
    quick = (
        *(
            pieces,
            piece,
            explain,
            change_piece,
            send_piece,
            delete_piece,
            score,
            fill_blank,
            swaps,
            complete,
            search,
            vote,
        ),
        *(save_look, update_look, delete_look, looks, lookbooks, add_lookbook),
        *(set_brief, lacks, capsule, gaps),
        *(clients, add_client, rename_client, delete_client),
    )
    for queue, workers, functions in (("quick", 8, quick), ("photos", 2, (add_piece, pieces_of_a_photo, caption))):
        for function in functions:
            name = "pieces-of-a-photo" if function is pieces_of_a_photo else function.__name__
            gr.api(_endpoint(studio, function), api_name=name, concurrency_id=queue, concurrency_limit=workers)


def _brief(visit: Visit, words: str) -> Brief | str | None:
    return words or briefs.current(visit)


def _described(item: WardrobeItem) -> Json:
    return {"id": item.ref, "name": item.name, "type": item.type, "description": item.description, "label": item.label}


def _endpoint(studio: Studio, function: Callable[..., Any]) -> Callable[..., Any]:
    """The function with a client and Gradio's request in place of the visit, and with its arguments checked."""
    first, *rest = inspect.signature(function).parameters.values()
    function.__annotations__[first.name] = Any
    checked = validate_call(function)

    @wraps(function, assigned=("__name__", "__doc__"))
    def endpoint(*arguments: Any) -> Any:
        *given, client, request = arguments
        try:
            return checked(Visit(studio, visitor_of(request), client), *given)
        except FashionDemoError as error:
            message = str(error)
        except ValidationError as error:
            message = f"{rest[int(error.errors()[0]['loc'][0]) - 1].name}: {error.errors()[0]['msg']}."
        raise gr.Error(message, print_exception=False)

    client = first.replace(name="client", annotation=str, default="")
    parameters = [*rest, client, first.replace(name="request", annotation=gr.Request, default=None)]
    endpoint.__signature__ = inspect.signature(function).replace(parameters=parameters)  # type: ignore[attr-defined]
    endpoint.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return endpoint


def _photo(file: FileData) -> Photo:
    return uploads.read_photo(file.path, file.orig_name)
