"""The outfit board: its score, the reasons for it, and better swaps."""

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_PIECES
from fashion_demo.outfits.scoring import OutfitScore
from fashion_demo.store.looks import annotate_look
from fashion_demo.stylist import Stylist
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import UNDO_STEPS
from fashion_demo.ui.tabs.voting import ballots
from fashion_demo.ui.views import reasons
from fashion_demo.ui.views.explanations import Figure, figures
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.work import briefs, looks

PANELS = ("board", "verdict", "swaps")

_SWAPS = 3


def lay_out(turn: Turn, refs: list[str]) -> Panels:
    """Put these items on the board, in a step that can be undone."""
    if len(refs) > MAX_PIECES:
        raise InputError(f"An outfit takes at most {MAX_PIECES} pieces. Take one off first.")
    board = turn.state.board
    board.history = [*board.history, board.step()][-UNDO_STEPS:]
    board.pieces = [turn.visit.item(ref).ref for ref in dict.fromkeys(refs)]
    board.locked = [ref for ref in board.locked if ref in refs]
    return PANELS


def start_outfit(turn: Turn, refs: list[str], look: str | None = None) -> Panels:
    """Another outfit, which must not be saved over the look that was open."""
    lay_out(turn, refs)
    turn.state.board.look, turn.state.board.focus = look, None
    turn.tab, turn.reveal = "outfit", "board"
    return PANELS


@panel
def board(turn: Turn) -> Context:
    visit, state = turn.visit, turn.state.board
    refs, look = state.pieces, visit.looks.get(state.look) if state.look else None
    result = visit.stylist.score(visit.encoded(refs)) if len(refs) > 1 else None
    return {
        "items": visit.items(refs),
        "result": result,
        "verdict": result and reasons.verdict(result),
        "weakest": refs[result.weakest] if result and len(refs) > 2 else None,
        "look": look,
        "changed": look and set(looks.refs_of(visit, look)) != set(refs),
    }


@panel
def verdict(turn: Turn) -> Context:
    visit, state = turn.visit, turn.state.board
    if len(refs := state.pieces) < 2:
        return {"result": None}
    result = visit.stylist.score(visit.encoded(refs))
    pair = state.pair if len(set(state.pair) & set(refs)) == 2 else None
    return {
        "result": result,
        "items": visit.items(refs),
        "ballot": ballots(visit, [("score", refs, [])])[0],
        "reason_figures": reason_figures(visit, visit.stylist, refs, result, state.facet),
        "pair_figures": pair and figures(visit.stylist, visit.items(pair), visit.encoded(pair)),
    }


def reason_figures(
    visit: Visit, stylist: Stylist, refs: list[str], result: OutfitScore, facet: str | None
) -> list[Figure]:
    """The regions and words behind the reason of this facet, for the items that it names."""
    for line in reasons.lines(result):
        if line.has_maps and line.reason.facet == facet:
            named = [refs[index] for index in line.reason.pieces]
            return figures(stylist, visit.items(named), visit.encoded(named, stylist), facet)
    return []


@panel
def swaps(turn: Turn) -> Context:
    visit, state = turn.visit, turn.state.board
    if len(refs := state.pieces) < 2:
        return {"out": None}
    result = visit.stylist.score(encoded := visit.encoded(refs))
    index = refs.index(state.focus) if state.focus in refs else result.weakest
    found = visit.stylist.swaps(encoded, index, turn.wardrobe.rack, _SWAPS, briefs.current(visit))
    # The gain is between the scores as they are shown, so that it adds up on the page.
    gains = {swap.piece: reasons.points(swap.score) - reasons.points(result.score) for swap in found}
    off_brief = any(swap.gain <= 0 for swap in found)  # then it is worth swapping at a loss
    gains = {ref: gain for ref, gain in gains.items() if (gain > 0 or off_brief) and visit.find(ref)}
    questions = [("swap", refs[:index] + refs[index + 1 :], [refs[index], ref]) for ref in gains]
    return {
        "out": visit.items([refs[index]])[0],
        "traits": encoded[index].traits,
        "off_brief": off_brief,
        "chosen": state.focus in refs,
        "swaps": list(zip(visit.items(list(gains)), gains.values(), ballots(visit, questions), strict=True)),
        "reading": bool(turn.wardrobe.unread),
    }


@action
def toggle(turn: Turn, ref: str) -> Panels:
    refs = turn.state.board.pieces
    return lay_out(turn, [other for other in refs if other != ref] if ref in refs else [*refs, ref])


@action
def wear(turn: Turn, refs: list[str]) -> Panels:
    return start_outfit(turn, refs)


@action
def swap(turn: Turn, out: str, into: str) -> Panels:
    board = turn.state.board
    board.focus = board.focus and into
    return lay_out(turn, [into if ref == out else ref for ref in board.pieces])


@action
def undo(turn: Turn) -> Panels:
    if (board := turn.state.board).history:
        step = board.history.pop()
        board.pieces, board.locked, board.look = step.pieces, step.locked, step.look
        turn.state.drop_missing(turn.visit.find)
    return PANELS


@action
def focus(turn: Turn, ref: str) -> Panels:
    turn.state.board.focus = None if turn.state.board.focus == ref else ref
    turn.reveal = "swaps" if turn.state.board.focus else None
    return "board", "swaps"


@action
def lock(turn: Turn, ref: str) -> Panels:
    board = turn.state.board
    board.locked = [other for other in board.pieces if (other in board.locked) != (other == ref)]
    return ("board",)


@action
def choose_reason(turn: Turn, facet: str | None) -> Panels:
    turn.state.board.facet, turn.reveal = facet, "reason"
    return ("verdict",)


@action
def choose_pair(turn: Turn, pair: tuple[str, str]) -> Panels:
    turn.state.board.pair = [] if turn.state.board.pair == list(pair) else list(pair)
    turn.reveal = "pair"
    return ("verdict",)


@action
def save_look(turn: Turn, name: str = "", as_new: bool = False) -> None:
    """Over the look that is open, which keeps its note and its place, unless she asks for a new one."""
    visit, board = turn.visit, turn.state.board
    look = visit.looks.get(board.look or "")
    if look is None or as_new:
        look = looks.save(visit, board.pieces, None if look and name == look.name else name, turn.state.lookbook)
    else:
        annotate_look(*visit.scope, look.id, name=name.strip() or None)
        look = looks.update(visit, look.id, board.pieces)
        renamed = dict(zip(board.pieces, looks.refs_of(visit, look), strict=True))  # its copies go by their place
        board.pieces, board.locked = list(renamed.values()), [renamed[ref] for ref in board.locked]
        board.history = [step for step in board.history if not any(ref.startswith(look.id) for ref in step.pieces)]
    board.look = look.id
    turn.confirm(f"“{look.name}”")
