"""The outfit board: its score, pairs and swaps, and whole looks around its locked pieces."""

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_PIECES
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import IDEAS, UNDO_STEPS
from fashion_demo.ui.tabs.voting import ballots
from fashion_demo.ui.views import overlays, reasons

PANELS = ("board", "verdict")

_SWAPS = 3
_WORTH_A_SWAP = 0.5  # points


def lay_out(turn: Turn, refs: list[str]) -> Panels:
    """Put these pieces on the board, in a step that can be undone."""
    if len(refs) > MAX_PIECES:
        raise InputError(f"An outfit takes at most {MAX_PIECES} pieces. Take one off first.")
    board = turn.state.board
    board.history = [*board.history, board.pieces][-UNDO_STEPS:]
    board.pieces = [garment.ref for garment in turn.visit.garments(list(dict.fromkeys(refs)))]
    board.locked = [ref for ref in board.locked if ref in refs]
    return PANELS


@panel
def board(turn: Turn) -> Context:
    refs = turn.state.board.pieces
    result = turn.visit.stylist.score(turn.visit.items(refs)) if len(refs) > 1 else None
    return {
        "garments": turn.visit.garments(refs),
        "result": result,
        "verdict": result and reasons.verdict(result),
        "weakest": refs[result.weakest] if result and len(refs) > 2 else None,
    }


@panel
def verdict(turn: Turn) -> Context:
    visit, state = turn.visit, turn.state.board
    refs = state.pieces
    if len(refs) < 2:
        return {"result": None}
    garments, items = visit.garments(refs), visit.items(refs)
    result = visit.stylist.score(items)
    index = refs.index(state.focus) if state.focus in refs else result.weakest
    rest = refs[:index] + refs[index + 1 :]
    swaps = [swap for swap in visit.stylist.swaps(items, index, turn.shelf.rack, _SWAPS) if swap.gain >= _WORTH_A_SWAP]
    questions = [("swap", rest, [refs[index], swap.piece]) for swap in swaps]
    ballot, *swap_ballots = ballots(visit, [("score", refs, []), *questions])
    return {
        "result": result,
        "meaning": reasons.meaning(result),
        "garments": garments,
        "index": index,
        "ballot": ballot,
        "swaps": list(zip(visit.garments([s.piece for s in swaps]), swaps, swap_ballots, strict=True)),
        "reading": bool(turn.shelf.unread),
        "evidence": _evidence(turn) if len(state.pair) == 2 and set(state.pair) <= set(refs) else None,
    }


def _evidence(turn: Turn) -> list[tuple[object, str]]:
    pair, explain = turn.state.board.pair, turn.visit.stylist.explain
    first, second = turn.visit.items(pair)
    layers = overlays.evidence_urls(explain(first, [second]).evidence, explain(second, [first]).evidence)
    return list(zip(turn.visit.garments(pair), layers, strict=True))


@panel
def ideas(turn: Turn) -> Context:
    visit = turn.visit
    return {"ideas": [(visit.garments(r), visit.stylist.score(visit.items(r))) for r in turn.state.board.ideas]}


@action
def toggle(turn: Turn, ref: str) -> Panels:
    refs = turn.state.board.pieces
    return lay_out(turn, [other for other in refs if other != ref] if ref in refs else [*refs, ref])


@action
def wear(turn: Turn, refs: list[str]) -> Panels:
    turn.tab, turn.reveal = "outfit", "board"
    return lay_out(turn, refs)


@action
def swap(turn: Turn, out: str, into: str) -> Panels:
    turn.state.board.focus = into
    return lay_out(turn, [into if ref == out else ref for ref in turn.state.board.pieces])


@action
def undo(turn: Turn) -> Panels:
    if (board := turn.state.board).history:
        board.pieces = board.history.pop()
        turn.state.drop_missing(turn.visit.find)
    return PANELS


@action
def focus(turn: Turn, ref: str) -> Panels:
    turn.state.board.focus = None if turn.state.board.focus == ref else ref
    return PANELS


@action
def lock(turn: Turn, ref: str) -> Panels:
    board = turn.state.board
    board.locked = [other for other in board.pieces if (other in board.locked) != (other == ref)]
    return ("board",)


@action
def choose_pair(turn: Turn, pair: tuple[str, str]) -> Panels:
    turn.state.board.pair = [] if turn.state.board.pair == list(pair) else list(pair)
    turn.reveal = "evidence"
    return ("verdict",)


@action
def complete(turn: Turn, fresh: bool = False) -> Panels:
    """Around the locked pieces; or with none locked, around all that is on the board."""
    board = turn.state.board
    kept = [] if fresh else board.locked or board.pieces
    looks = turn.visit.stylist.complete(turn.visit.items(kept), turn.shelf.ready(), IDEAS)
    if not looks:
        raise InputError(
            "There is nothing to add. Lock only the pieces that you want to keep, and try again."
            if kept and not board.locked
            else "This wardrobe has too few pieces. A look needs a dress, or a top and a bottom."
        )
    board.ideas, turn.reveal = [[*kept, *look.added] for look in looks], "ideas"
    return ("ideas",)


@action
def save_look(turn: Turn, name: str = "", refs: list[str] | None = None) -> Panels:
    turn.confirm(f"“{turn.visit.save_look(refs or turn.state.board.pieces, name).name}”")
    return ("board",)


@action
def save_ideas(turn: Turn) -> Panels:
    saved = [turn.visit.save_look(refs, None) for refs in turn.state.board.ideas]
    turn.confirm("One look" if len(saved) == 1 else f"{len(saved)} looks")
    turn.state.board.ideas, turn.tab = [], "looks"
    return ("ideas",)
