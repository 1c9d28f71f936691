"""The pilot lead's view of everyone's feedback."""

from fashion_demo.errors import InputError
from fashion_demo.pilot.report import agreement
from fashion_demo.store.votes import Vote, list_votes
from fashion_demo.ui.actions import Context, Turn, panel
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import WardrobeItem

_DISAGREEMENTS = 100  # the newest; the download has them all


def everyones_votes(visit: Visit, **equal: object) -> list[Vote]:
    if not visit.visitor.admin:
        raise InputError("Only the pilot's admins can see this.")
    return list_votes(visit.store, **equal)


def voted_on(visit: Visit, vote: Vote) -> list[WardrobeItem]:
    pieces = [*vote.case.given, *vote.case.candidates]
    return [WardrobeItem.stored(visit.store, vote.owner, piece, f"{vote.id}.{n}") for n, piece in enumerate(pieces)]


@panel
def lead(turn: Turn) -> Context:
    votes = everyones_votes(turn.visit)
    against = [vote for vote in reversed(votes) if not vote.agree][:_DISAGREEMENTS]
    return {
        "total": len(votes),
        "tables": agreement(votes),
        "disagreements": [(vote, voted_on(turn.visit, vote)) for vote in against],
    }
