"""Agreeing or disagreeing with any answer on the page."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fashion_demo.errors import InputError
from fashion_demo.store.cases import Task
from fashion_demo.store.votes import opinions
from fashion_demo.stylist import Stylist
from fashion_demo.ui.actions import Panels, Turn, action
from fashion_demo.ui.visit import Visit

_PANELS = {"score": "verdict", "swap": "verdict", "blank": "question", "caption": "caption"}


class Ballot(NamedTuple):
    question: dict[str, Any]  # the arguments of `vote` that name the case
    cast: Any  # the visitor's vote, or None


def ballots(visit: Visit, questions: Sequence[tuple[Any, list[str], list[str]]], model: int = 0) -> list[Ballot]:
    cases = [visit.case(*question, stylist=chosen_stylist(visit, model)) for question in questions]
    return [
        Ballot({"task": task, "given": given, "candidates": candidates, "model": model}, cast)
        for (task, given, candidates), cast in zip(questions, opinions(visit.store, visit.owner, cases), strict=True)
    ]


def chosen_stylist(visit: Visit, model: int) -> Stylist:
    stylists = visit.studio.stylists
    return stylists[model if model in range(len(stylists)) else 0]


@action
def vote(
    turn: Turn,
    task: Task,
    given: list[str],
    candidates: list[str],
    model: int,
    agree: bool,
    pick: str | None = None,
    comment: str | None = None,
    correction: str | None = None,
) -> Panels:
    if pick and pick not in candidates:
        raise InputError("Pick one of the candidates.")
    stylist = chosen_stylist(turn.visit, model)
    case = turn.visit.case(task, given, candidates, stylist)
    turn.visit.vote(case, agree, stylist, pick, comment=comment, correction=correction)
    turn.confirm("Feedback")
    return (_PANELS[task],)
