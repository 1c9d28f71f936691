"""Captions: one dress with its heatmaps, and a table of all that the visitor has captioned."""

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.store.wardrobes import captions_of, change_piece, list_captions
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.tabs import examples
from fashion_demo.ui.tabs.outfit import lay_out
from fashion_demo.ui.tabs.voting import ballots

PANELS = ("dresses", "caption", "captions")

_OWN, _SHARED = 40, 12  # dresses to offer


def begin(turn: Turn) -> None:
    if turn.state.dress is None:
        turn.visit.studio.catalog.ready()
        turn.state.dress = next((garment.ref for garment in dresses(turn)["garments"]), None)


@panel
def dresses(turn: Turn) -> Context:
    own, shared = (examples.dresses(shelf.all()) for shelf in (turn.visit.mine, turn.visit.studio.catalog))
    return {"garments": [*own[::-1][:_OWN], *shared[:_SHARED]]}


@panel
def caption(turn: Turn) -> Context:
    if (ref := turn.state.dress) is None:
        raise InputError("Add a photo of a dress to caption it.")
    garment = turn.visit.garment(ref)
    return {
        "garment": garment,
        "caption": turn.visit.caption(garment.open(), turn.state.baseline),
        "ballot": ballots(turn.visit, [("caption", [ref], [])])[0],
    }


@panel
def captions(turn: Turn) -> Context:
    visit = turn.visit
    return {"rows": [(visit.garment(piece.id), texts) for piece, texts in list_captions(visit.store, visit.owner)]}


@action
def choose_dress(turn: Turn, ref: str) -> Panels:
    turn.state.dress, turn.reveal = turn.visit.garment(ref).ref, "caption"
    return "dresses", "caption"


@action
def dresses_added(turn: Turn, refs: list[str]) -> Panels:
    turn.state.dress = turn.visit.garment(refs[0]).ref if refs else turn.state.dress
    return PANELS


@action
def show_baseline(turn: Turn) -> Panels:
    turn.state.baseline = not turn.state.baseline
    return ("caption",)


@action
def correct_captions(turn: Turn, ref: str, style_caption: str, attribute_caption: str) -> Panels:
    visit = turn.visit
    texts = captions_of(visit.store, visit.owner, ref)
    for name, text in (("style_caption", style_caption), ("attribute_caption", attribute_caption)):
        texts[name] = checked_text(text, MAX_NOTE, "caption") or ""
    change_piece(visit.store, visit.owner, ref, captions=texts)
    turn.confirm("Caption")
    return ()


@action
def wear_dress(turn: Turn, ref: str) -> Panels:
    """In place of whatever clothes the board has, and locked, ready for the look to be completed."""
    worn = turn.visit.garments(turn.state.board.pieces)
    lay_out(turn, [ref, *(g.ref for g in worn if g.type not in ("all-body", "tops", "bottoms"))])
    turn.state.board.locked, turn.tab = [ref], "outfit"
    return ()
