"""The brief, and what the model suggests for it: whole looks, a capsule, and what to buy."""

from typing import Annotated, Literal

from pydantic import Field

from fashion_demo.errors import InputError
from fashion_demo.store import lookbooks
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import CAPSULE_LOOKS, IDEAS, SEEN_IDEAS, Ideas, Purchase
from fashion_demo.ui.work import briefs, looks

PANELS = ("brief", "ideas")

_LOOKS_A_PURCHASE = 3


@panel
def brief(turn: Turn) -> Context:
    return {"brief": briefs.current(turn.visit)}


@panel
def ideas(turn: Turn) -> Context:
    visit, state = turn.visit, turn.state.ideas

    def shown(outfits: list[list[str]]) -> list[tuple[object, ...]]:
        return [
            (visit.items(refs), visit.stylist.score(visit.encoded(refs)), looks.saved_as(visit, refs))
            for refs in outfits
        ]

    return {
        "looks": shown(state.looks),
        "packing": visit.items(list(dict.fromkeys(ref for ref in state.packing if visit.find(ref)))),
        "purchases": [(*visit.items([one.ref]), one.unlocks, shown(one.looks)) for one in state.purchases],
        "stale": state.brief != _brief_summary(turn),
    }


def _brief_summary(turn: Turn) -> str:
    return found.summary() if (found := briefs.current(turn.visit)) else ""


def _offer(turn: Turn, found: Ideas) -> Panels:
    found.brief = _brief_summary(turn)
    turn.state.ideas, turn.reveal = found, "ideas"
    return PANELS


@action
def set_brief(turn: Turn, value: str) -> None:
    briefs.read(turn.visit, value)


@action
def correct_brief(turn: Turn, field: Literal["formality", "warmth"], value: int | Literal[""]) -> None:
    briefs.correct(turn.visit, **{field: value or None})


@action
def colour_brief(turn: Turn, field: Literal["colours", "avoid"] | None, value: str) -> None:
    """Ask for a colour or avoid it; or with no field, neither."""
    old = briefs.current(turn.visit)
    lists = {name: [colour for colour in getattr(old, name, ()) if colour != value] for name in ("colours", "avoid")}
    if field and value:
        lists[field].append(value)
    briefs.correct(turn.visit, **lists)


@action
def complete(turn: Turn, fresh: bool = False) -> Panels:
    """Around the locked items; or with none locked, around all that is on the board."""
    visit, board, rack = turn.visit, turn.state.board, turn.wardrobe.ready()
    kept, asked = [] if fresh else board.locked or board.pieces, briefs.current(visit)
    found = visit.stylist.complete(encoded := visit.encoded(kept), rack, IDEAS, asked)
    notes = visit.stylist.lacks(rack, asked, encoded)
    if not found:
        unlocked = "There is nothing to add. Lock only the pieces that you want to keep, and try again."
        too_few = "This wardrobe has too few pieces. A look needs a dress, or a top and a bottom."
        raise InputError(unlocked if kept and not board.locked else " ".join(notes) or too_few)
    if not found[0].good:
        notes.append("No look here is quite right. These come nearest.")
    added = [look.added for look in found]
    return _offer(turn, Ideas(looks=[[*kept, *refs] for refs in added], kept=kept, seen=added, notes=notes))


@action
def more_ideas(turn: Turn) -> Panels:
    visit, state = turn.visit, turn.state.ideas
    kept = list(filter(visit.find, state.kept))
    found = visit.stylist.complete(visit.encoded(kept), turn.wardrobe.ready(), IDEAS, briefs.current(visit), state.seen)
    if not found:
        state.seen, turn.message = [], "There are no more good looks in this wardrobe."
        return PANELS
    added = [look.added for look in found]
    seen = [*state.seen, *added][-SEEN_IDEAS:]
    return _offer(turn, Ideas(looks=[[*kept, *refs] for refs in added], kept=kept, seen=seen))


@action
def plan_capsule(turn: Turn, value: Annotated[int, Field(ge=1, le=CAPSULE_LOOKS)] = IDEAS) -> Panels:
    stylist, rack, asked = turn.visit.stylist, turn.wardrobe.ready(), briefs.current(turn.visit)
    capsule, notes = stylist.capsule(rack, value, asked), stylist.lacks(rack, asked)
    if not capsule.looks:
        raise InputError(" ".join(["This wardrobe makes no good look for a capsule.", *notes]))
    if len(capsule.looks) < value:
        notes.append(f"This wardrobe makes only {len(capsule.looks)} of the {value} different, good looks.")
    outfits = [look.added for look in capsule.looks]
    return _offer(turn, Ideas(looks=outfits, packing=capsule.pieces, capsule=value, notes=notes))


@action
def what_to_buy(turn: Turn) -> Panels:
    visit = turn.visit
    if not visit.mine.items:
        raise InputError("Add your client’s photos first. This finds what would go with them.")
    gaps = visit.stylist.gaps(visit.mine.ready(), visit.studio.catalog.ready(), IDEAS, briefs.current(visit))
    if not gaps:
        raise InputError("Nothing in the catalogue makes a new good look with this wardrobe.")
    purchases = [
        Purchase(
            ref=gap.piece, unlocks=gap.unlocks, looks=[[gap.piece, *o.added] for o in gap.looks[:_LOOKS_A_PURCHASE]]
        )
        for gap in gaps
    ]
    return _offer(turn, Ideas(purchases=purchases))


@action
def save_idea(turn: Turn, refs: list[str]) -> Panels:
    turn.confirm(f"“{looks.save_once(turn.visit, refs, turn.state.lookbook).name}”")
    return PANELS


@action
def save_ideas(turn: Turn) -> Panels:
    """A capsule gets a lookbook of its own, so that the packing list is just its pieces."""
    visit, state = turn.visit, turn.state
    if state.ideas.packing:
        same = {look.id for refs in state.ideas.looks if (look := looks.saved_as(visit, refs))}
        whole = len(same) == len(state.ideas.looks)
        earlier = [book for book in lookbooks.list_lookbooks(*visit.scope) if whole and set(book.looks) == same]
        state.lookbook = (earlier[0] if earlier else lookbooks.add_lookbook(*visit.scope, "Capsule", list(same))).id
    saved = [looks.save_once(visit, refs, state.lookbook) for refs in state.ideas.looks]
    turn.confirm("One look" if len(saved) == 1 else f"{len(saved)} looks")
    turn.tab = "looks"
    return PANELS
