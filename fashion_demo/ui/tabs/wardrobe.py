"""The wardrobe beside the board: browsing and searching it."""

from collections import Counter

from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.taxonomy import parse_type
from fashion_demo.ui.actions import Context, Page, Panels, Turn, action, paged, panel
from fashion_demo.ui.state import Board, Browsing, Dialogs
from fashion_demo.ui.tabs import examples
from fashion_demo.ui.visit import Source, Visit

PANELS = ("sources", "filters", "grid", "progress")

_PAGE = 72
_MATCHES = 24


def source_choices(visit: Visit) -> list[tuple[Source, str, int]]:
    shared = "Catalogue" if visit.studio.settings.catalog else "Starter"
    return [("mine", "My wardrobe", len(visit.mine.items)), ("catalog", shared, len(visit.studio.catalog.items))]


@panel
def sources(turn: Turn) -> Context:
    return {"sources": source_choices(turn.visit)}


@panel
def filters(turn: Turn) -> Context:
    like = turn.state.browsing.like
    return {"counts": Counter(item.type for item in turn.wardrobe.all()), "like": like and turn.visit.item(like)}


@panel
def grid(turn: Turn) -> Context:
    visit, browsing, wardrobe = turn.visit, turn.state.browsing, turn.wardrobe
    if wardrobe.items and (query := visit.encoded([browsing.like])[0] if browsing.like else browsing.query):
        found = visit.stylist.search_page(query, wardrobe.ready(), browsing.page + 1, _MATCHES, browsing.type)
        return {
            "page": Page(list(filter(None, map(visit.find, found.keys))), found.page - 1, found.pages),
            "empty": False,
        }
    items = wardrobe.all(browsing.type)[:: -1 if browsing.source == "mine" else 1]  # one's newest first
    return {"page": paged(items, browsing.page, _PAGE), "empty": not wardrobe.items}


@panel
def progress(turn: Turn) -> Context:
    wardrobe = turn.wardrobe
    causes = list(wardrobe.unreadable.values())
    return {"total": len(wardrobe.items), "unread": len(wardrobe.unread), "unreadable": causes}


@action
def poll(turn: Turn) -> Panels:
    return ("progress", "grid") if turn.wardrobe.unread else None


@action
def choose_source(turn: Turn, source: Source) -> None:
    turn.state.browsing = Browsing(source=source)


@action
def choose_type(turn: Turn, name: str | None) -> Panels:
    turn.state.browsing.type, turn.state.browsing.page = name and parse_type(name), 0
    return "filters", "grid"


@action
def search(turn: Turn, query: str = "", like: str | None = None) -> None:
    browsing = turn.state.browsing
    browsing.query, browsing.like, browsing.page = checked_text(query, MAX_NOTE, "search") or "", like, 0
    turn.state.dialogs, turn.tab = Dialogs(), "outfit"


@action
def turn_page(turn: Turn, page: int) -> Panels:
    turn.state.browsing.page = max(0, page)
    return ("grid",)


@action
def items_added(turn: Turn, refs: list[str]) -> None:
    if any(map(turn.visit.find, refs)):
        turn.state.browsing = Browsing(source="mine")
        if turn.state.board.pieces == examples.outfit(turn.visit.studio) and not turn.state.board.history:
            turn.state.board = Board()  # the example would end up in the visitor's own looks
