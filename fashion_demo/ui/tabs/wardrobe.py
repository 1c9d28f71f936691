"""The wardrobe beside the board: browsing, searching and correcting pieces."""

import math
from collections import Counter
from collections.abc import Sequence

from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.taxonomy import parse_type
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import Board, Browsing
from fashion_demo.ui.tabs import examples
from fashion_demo.ui.visit import Source
from fashion_demo.ui.wardrobe import CATALOG, WardrobeItem

PANELS = ("sources", "filters", "rail", "progress")

_PAGE = 72
_MATCHES = 24


def paged(garments: Sequence[WardrobeItem], page: int, size: int = _PAGE) -> Context:
    pages = max(1, math.ceil(len(garments) / size))
    page = min(page, pages - 1)
    return {"garments": garments[page * size : (page + 1) * size], "page": page, "pages": pages}


@panel
def sources(turn: Turn) -> Context:
    studio = turn.visit.studio
    return {
        "mine": len(turn.visit.mine.garments),
        "shared": len(studio.catalog.garments),
        "shared_name": "Catalogue" if studio.settings.catalog else "Starter",
    }


@panel
def filters(turn: Turn) -> Context:
    like = turn.state.browsing.like
    return {"counts": Counter(g.type for g in turn.shelf.all()), "like": like and turn.visit.garment(like)}


@panel
def rail(turn: Turn) -> Context:
    browsing, shelf = turn.state.browsing, turn.shelf
    if shelf.garments and (query := turn.visit.items([browsing.like])[0] if browsing.like else browsing.query):
        found = turn.visit.stylist.search(query, shelf.ready(), _MATCHES, browsing.type)
        garments = turn.visit.garments([ref for ref in found if ref != browsing.like])
    else:
        garments = shelf.all(browsing.type)[:: -1 if browsing.source == "mine" else 1]  # one's newest first
    return paged(garments, browsing.page) | {"empty": not shelf.garments}


@panel
def progress(turn: Turn) -> Context:
    shelf = turn.shelf
    return {"total": len(shelf.garments), "unread": len(shelf.unread), "unreadable": shelf.unreadable}


@panel
def editor(turn: Turn) -> Context:
    ref = turn.state.browsing.editing
    return {"garment": ref and turn.visit.garment(ref), "own": ref and not ref.startswith(CATALOG)}


@action
def poll(turn: Turn) -> Panels:
    return ("progress",) if turn.shelf.unread else ("progress", "filters", "verdict")


@action
def choose_source(turn: Turn, source: Source) -> Panels:
    turn.state.browsing = Browsing(source=source)
    return (*PANELS, "verdict")


@action
def choose_type(turn: Turn, name: str | None) -> Panels:
    turn.state.browsing.type, turn.state.browsing.page = name and parse_type(name), 0
    return "filters", "rail"


@action
def search(turn: Turn, query: str = "", like: str | None = None) -> Panels:
    browsing = turn.state.browsing
    browsing.query, browsing.like = checked_text(query, MAX_NOTE, "search") or "", like
    browsing.page, browsing.editing = 0, None
    return "filters", "rail", "editor"


@action
def turn_page(turn: Turn, page: int) -> Panels:
    turn.state.browsing.page = max(0, page)
    return ("rail",)


@action
def edit(turn: Turn, ref: str | None) -> Panels:
    turn.state.browsing.editing = ref
    return ("editor",)


@action
def correct(turn: Turn, ref: str, type: str, description: str) -> Panels:
    turn.visit.change(ref, type, description)
    turn.state.browsing.editing = None
    turn.confirm("Changes")
    return (*PANELS, "editor", "board", "verdict", "ideas")


@action
def delete_piece(turn: Turn, ref: str) -> Panels:
    turn.visit.delete(ref)
    turn.state.drop_missing(turn.visit.find)
    turn.message = "Piece deleted."
    return (*PANELS, "editor", "board", "verdict", "ideas")


@action
def pieces_added(turn: Turn, refs: list[str]) -> Panels:
    if refs:
        turn.state.browsing = Browsing(source="mine")
        if turn.state.board.pieces == examples.outfit(turn.visit.studio) and not turn.state.board.history:
            turn.state.board = Board()  # the example would end up in the visitor's own looks
    return (*PANELS, "board", "verdict", "ideas")
