"""Whole looks that the model suggests."""

from fashion_demo.errors import InputError
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import IDEAS, Ideas
from fashion_demo.ui.work import looks

PANELS = ("ideas",)


@panel
def ideas(turn: Turn) -> Context:
    visit = turn.visit
    return {
        "looks": [
            (visit.items(refs), visit.stylist.score(visit.encoded(refs)), looks.saved_as(visit, refs))
            for refs in turn.state.ideas.looks
        ]
    }


@action
def complete(turn: Turn, fresh: bool = False) -> Panels:
    """Around the locked items; or with none locked, around all that is on the board."""
    board = turn.state.board
    kept = [] if fresh else board.locked or board.pieces
    found = turn.visit.stylist.complete(turn.visit.encoded(kept), turn.wardrobe.ready(), IDEAS)
    if not found:
        raise InputError(
            "There is nothing to add. Lock only the pieces that you want to keep, and try again."
            if kept and not board.locked
            else "This wardrobe has too few pieces. A look needs a dress, or a top and a bottom."
        )
    turn.state.ideas, turn.reveal = Ideas(looks=[[*kept, *look.added] for look in found]), "ideas"
    return PANELS


@action
def save_idea(turn: Turn, refs: list[str]) -> Panels:
    turn.confirm(f"“{looks.save_once(turn.visit, refs, turn.state.lookbook).name}”")
    return PANELS


@action
def save_ideas(turn: Turn) -> Panels:
    saved = [looks.save_once(turn.visit, refs, turn.state.lookbook) for refs in turn.state.ideas.looks]
    turn.confirm("One look" if len(saved) == 1 else f"{len(saved)} looks")
    turn.tab = "looks"
    return PANELS
