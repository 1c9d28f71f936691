"""The pilot lead's view of everyone's feedback."""

from fashion_demo.errors import InputError
from fashion_demo.pilot.report import agreement
from fashion_demo.store.votes import Vote, list_votes
from fashion_demo.ui.actions import Context, Turn, panel
from fashion_demo.ui.tabs import adapting
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import WardrobeItem

PANELS = (*adapting.PANELS, "lead")

_SHOWN = 100  # the newest; the download has them all


def everyones_votes(visit: Visit, **equal: object) -> list[Vote]:
    if not visit.visitor.admin:
        raise InputError("Only the pilot's admins can see this.")
    return list_votes(visit.store, **equal)


def voted_on(visit: Visit, vote: Vote) -> list[WardrobeItem]:
    items = [*vote.case.given, *vote.case.candidates]
    return [
        WardrobeItem.from_store(visit.store, vote.owner, "", item, f"{vote.id}.{n}") for n, item in enumerate(items)
    ]


@panel
def lead(turn: Turn) -> Context:
    votes = everyones_votes(turn.visit)
    telling = [vote for vote in votes if vote.comment or not vote.agree]
    newest = sorted(telling, key=lambda vote: vote.changed or vote.created, reverse=True)[:_SHOWN]
    return {
        "total": len(votes),
        "tables": agreement(votes),
        "remarks": [(vote, voted_on(turn.visit, vote)) for vote in newest],
    }
