"""Saved looks."""

from fashion_demo.store import looks as stored
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.tabs.outfit import lay_out


@panel
def looks(turn: Turn) -> Context:
    visit = turn.visit
    return {"looks": [(look, visit.worn_in(look)) for look in stored.list_looks(visit.store, visit.owner)]}


@action
def annotate_look(turn: Turn, id: str, name: str, note: str) -> Panels:
    stored.annotate_look(turn.visit.store, turn.visit.owner, id, name, note)
    turn.confirm("Look")
    return ()


@action
def open_look(turn: Turn, id: str) -> Panels:
    """With the wardrobe's own pieces, and the look's copy of any that has gone or changed."""
    visit = turn.visit
    look = stored.find_look(visit.store, visit.owner, id)
    refs = [
        piece.id if visit.find(piece.id) and visit.items([piece.id])[0].photo.digest == piece.digest else copy.ref
        for piece, copy in zip(look.pieces, visit.worn_in(look), strict=True)
    ]
    turn.tab = "outfit"
    return lay_out(turn, refs)


@action
def delete_look(turn: Turn, id: str) -> Panels:
    turn.visit.studio.forget_photos(stored.delete_look(turn.visit.store, turn.visit.owner, id))
    turn.message = "Look deleted."
    return ("looks",)
