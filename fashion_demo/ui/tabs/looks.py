"""Saved looks, and the lookbooks that hold them."""

from typing import Any, Literal

from fashion_demo.store import lookbooks
from fashion_demo.store import looks as stored
from fashion_demo.ui.actions import Context, Panels, Turn, action, paged, panel
from fashion_demo.ui.tabs.outfit import start_outfit
from fashion_demo.ui.work import items
from fashion_demo.ui.work import looks as saved

PANELS = ("looks",)

_PAGE = 24


@panel
def looks(turn: Turn) -> Context:
    visit = turn.visit
    books = lookbooks.list_lookbooks(*visit.scope)
    page = paged(list(visit.looks.values()), turn.state.looks_page, _PAGE)
    return {
        "page": page,
        "total": len(visit.looks),
        "looks": [(saved.rescored(visit, look), visit.items(saved.refs_of(visit, look))) for look in page.rows],
        "books": books,
        "book": next((book for book in books if book.id == turn.state.lookbook), books[0] if books else None),
    }


@action
def turn_looks_page(turn: Turn, page: int) -> None:
    turn.state.looks_page, turn.reveal = max(0, page), "looks"


@action
def annotate_look(turn: Turn, id: str, field: Literal["name", "note"], value: str) -> None:
    if value.strip() or field == "note":  # an emptied name is on its way to another
        values: dict[str, Any] = {field: value}
        stored.annotate_look(*turn.visit.scope, id, **values)
        turn.visit.reload()
        turn.confirm("Look")


@action
def move_look(turn: Turn, id: str, by: int) -> None:
    position = list(turn.visit.looks).index(turn.visit.look(id).id) + by
    stored.move_look(*turn.visit.scope, id, position)
    turn.visit.reload()
    turn.state.looks_page = max(0, position) // _PAGE


@action
def open_look(turn: Turn, id: str) -> Panels:
    return start_outfit(turn, saved.refs_of(turn.visit, turn.visit.look(id)), id)


@action
def delete_look(turn: Turn, id: str) -> None:
    """An item on the board that only this look still holds goes back to the wardrobe."""
    board = turn.state.board
    restored = {ref: items.restore(turn.visit, ref) for ref in board.pieces if ref.startswith(f"{id}.")}
    board.pieces, board.locked = ([restored.get(ref, ref) for ref in refs] for refs in (board.pieces, board.locked))
    saved.delete(turn.visit, id)
    turn.message = "Look deleted." + " What the board still needs is back in the wardrobe." * bool(restored)


@action
def choose_lookbook(turn: Turn, value: str) -> None:
    turn.state.lookbook = value


@action
def add_lookbook(turn: Turn) -> None:
    turn.state.lookbook = lookbooks.add_lookbook(*turn.visit.scope, None).id
    turn.message = "Name the new lookbook, and tick its looks."


@action
def label_lookbook(turn: Turn, id: str, field: Literal["name", "stylist"], value: str) -> None:
    if value.strip() or field == "stylist":
        values: dict[str, Any] = {field: value}
        lookbooks.change_lookbook(*turn.visit.scope, id, **values)
        turn.confirm("Lookbook")


@action
def print_scores(turn: Turn, id: str, value: bool) -> None:
    lookbooks.change_lookbook(*turn.visit.scope, id, scores=value)


@action
def include_look(turn: Turn, id: str, look: str, value: bool) -> None:
    lookbooks.include_look(*turn.visit.scope, id, look, value)


@action
def delete_lookbook(turn: Turn, id: str) -> None:
    lookbooks.delete_lookbook(*turn.visit.scope, id)
    turn.message = "Lookbook deleted. Its looks are still here."
