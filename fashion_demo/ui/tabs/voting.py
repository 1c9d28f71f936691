"""Agreeing or disagreeing with any answer on the page."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from fashion_demo.errors import InputError
from fashion_demo.store.cases import Task
from fashion_demo.store.votes import opinions
from fashion_demo.stylist import Stylist
from fashion_demo.ui.actions import Turn, action
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.work import captions


class Asked(BaseModel):
    """How the page names a case."""

    task: Task
    given: list[str]
    candidates: list[str] = []
    model: int = 0


class Ballot(NamedTuple):
    asked: dict[str, Any]
    key: str  # for the page's boxes
    cast: Any  # the visitor's vote, or None


def ballots(visit: Visit, questions: Sequence[tuple[Any, list[str], list[str]]], model: int = 0) -> list[Ballot]:
    cases = [visit.case(*question, stylist=chosen_stylist(visit, model)) for question in questions]
    asked = [{"task": task, "given": given, "candidates": others, "model": model} for task, given, others in questions]
    keys = [hashlib.sha256(repr(one).encode()).hexdigest()[:12] for one in asked]
    return list(map(Ballot, asked, keys, opinions(visit.store, visit.owner, cases), strict=True))


def chosen_stylist(visit: Visit, model: int) -> Stylist:
    stylists = visit.studio.stylists
    return stylists[model if model in range(len(stylists)) else 0]


def _cast(turn: Turn, asked: Asked, agree: bool | None, **details: Any) -> None:
    """With `agree` None, the vote stays as it was cast."""
    visit = turn.visit
    stylist = chosen_stylist(visit, asked.model)
    case = visit.case(asked.task, asked.given, asked.candidates, stylist)
    if agree is None:
        (cast,) = opinions(visit.store, visit.owner, [case])
        agree = bool(cast and cast.agree)
    if asked.task == "caption":
        written, kept = captions.caption(visit, asked.given[0])
        details |= {"output": written.summary(), "correction": kept.style_caption}
    visit.vote(case, agree, stylist, **details)
    turn.confirm("Feedback")


@action
def vote(turn: Turn, asked: Asked, agree: bool) -> None:
    _cast(turn, asked, agree)


@action
def remark(turn: Turn, asked: Asked, field: Literal["comment", "pick", "direction", "fault"], value: str) -> None:
    if field == "pick" and value and value not in asked.candidates:
        raise InputError("Pick one of the candidates.")
    _cast(turn, asked, None, **{field: value})
