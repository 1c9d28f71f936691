"""Captions: one dress with its heatmaps, and a table of all the client's dresses."""

from fashion_demo.errors import InputError
from fashion_demo.ui.actions import Context, Panels, Turn, action, paged, panel
from fashion_demo.ui.tabs.outfit import start_outfit
from fashion_demo.ui.tabs.voting import ballots
from fashion_demo.ui.work import captions as work

PANELS = ("dresses", "caption", "captions")

_OWN, _SHARED = 40, 12  # dresses to offer
_PAGE = 30


def begin(turn: Turn) -> None:
    if turn.state.dress is None and not dresses(turn)["items"]:
        turn.visit.studio.catalog.ready()  # its types may not be known yet
    turn.state.dress = turn.state.dress or next((item.ref for item in dresses(turn)["items"]), None)


@panel
def dresses(turn: Turn) -> Context:
    own = [item for item, _ in work.table(turn.visit) if item.stored]
    shared = list(filter(work.is_dress, turn.visit.studio.catalog.all("all-body")))
    return {"items": [*own[::-1][:_OWN], *shared[:_SHARED]]}


@panel
def caption(turn: Turn) -> Context:
    if (ref := turn.state.dress) is None:
        raise InputError("Add a photo of a dress to caption it.")
    written, kept = work.caption(turn.visit, ref, turn.state.baseline)
    ballot = ballots(turn.visit, [("caption", [ref], [])])[0]
    return {"item": turn.visit.item(ref), "caption": written, "kept": kept, "ballot": ballot}


@panel
def captions(turn: Turn) -> Context:
    return {"page": paged(work.table(turn.visit)[::-1], turn.state.captions_page, _PAGE)}


@action
def caption_next(turn: Turn) -> Panels:
    """Fill one more row of the table. The page asks for as long as one is empty."""
    for item in [item for item, kept in captions(turn)["page"].rows if kept is None][:1]:
        work.caption(turn.visit, item.ref)
    return ("captions",)


@action
def turn_captions_page(turn: Turn, page: int) -> Panels:
    turn.state.captions_page, turn.reveal = max(0, page), "captions"
    return ("captions",)


@action
def choose_dress(turn: Turn, ref: str) -> None:
    turn.state.dress, turn.reveal = turn.visit.item(ref).ref, "caption"


@action
def dresses_added(turn: Turn, refs: list[str]) -> None:
    turn.state.dress = next(filter(turn.visit.find, refs), turn.state.dress)


@action
def choose_look(turn: Turn, ref: str, look: str) -> None:
    work.choose_look(turn.visit, ref, look)


@action
def show_baseline(turn: Turn) -> Panels:
    turn.state.baseline = not turn.state.baseline
    return ("caption",)


@action
def correct_caption(turn: Turn, ref: str, part: work.Part, value: str) -> None:
    work.correct(turn.visit, ref, part, value)
    turn.confirm("Caption")


@action
def wear_dress(turn: Turn, ref: str) -> Panels:
    """In place of whatever clothes the board has, and locked, ready for the look to be completed."""
    worn = turn.visit.items(turn.state.board.pieces)
    start_outfit(turn, [ref, *(item.ref for item in worn if item.type not in ("all-body", "tops", "bottoms"))])
    turn.state.board.locked = [ref]
    return ()
