"""Feedback: one vote a visitor and case."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Row, insert, select, update

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_NOTE, MAX_VOTES, checked_text
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store, now
from fashion_demo.store.items import Opener, StoredItem, put_copies, read_copies
from fashion_demo.store.quotas import check_room
from fashion_demo.store.schema import copies, votes
from fashion_demo.taxonomy import FAULTS

DIRECTIONS = ("higher", "lower")


@dataclass(frozen=True)
class Vote:
    id: str
    owner: str
    case: Case
    output: dict[str, Any]
    agree: bool
    pick: int | None  # the stylist's own choice among the candidates
    comment: str | None
    correction: str | None  # of the style caption
    created: datetime
    attribute_correction: str | None = None
    direction: str | None = None  # in which the score should move
    fault: str | None = None  # that the model missed or imagined
    changed: datetime | None = None


def cast_vote(
    store: Store,
    owner: str,
    case: Case,
    output: dict[str, Any],
    open_: Opener,
    agree: bool,
    pick: StoredItem | Literal[""] | None = None,
    comment: str | None = None,
    correction: str | None = None,
    attribute_correction: str | None = None,
    direction: str | None = None,
    fault: str | None = None,
) -> None:
    """Record a vote, or change the earlier one. An empty detail is taken back; None leaves it as it was."""
    for given, choices in ((direction, DIRECTIONS), (fault, FAULTS)):
        if given and given not in choices:
            raise InputError(f"“{given}” is not one of: {', '.join(choices)}.")
    against = {"correction": correction, "attribute_correction": attribute_correction}
    against |= {"direction": direction, "fault": fault}
    texts = {"comment": comment} | (dict.fromkeys(against, "") if agree else against)
    values: dict[str, Any] = {name: checked_text(t, MAX_NOTE, name) for name, t in texts.items() if t is not None}
    id_ = case.id(owner)
    with store.writing() as connection:
        if not (held := read_copies(connection, copies.c.holder == id_)[id_]):
            check_room(connection, votes, owner, MAX_VOTES)
            held = [*case.given, *case.candidates]
            put_copies(connection, owner, id_, held, open_)
            asked = {"task": case.task, "given": len(case.given), "model": case.model, "revision": case.revision}
            connection.execute(
                insert(votes).values(id=id_, owner=owner, output=output, agree=agree, created=now(), **asked)
            )
        if pick is not None or agree:
            offered = [item.content for item in held[len(case.given) :]]
            values["pick"] = offered.index(pick.content) if pick and pick.content in offered else None
        connection.execute(update(votes).filter_by(id=id_).values(agree=agree, changed=now(), **values))


def opinions(store: Store, owner: str, cases: Sequence[Case]) -> list[Row[Any] | None]:
    """The visitor's vote on each case, if they have cast one."""
    ids = [case.id(owner) for case in cases]
    with store.reading() as connection:
        found = {row.id: row for row in connection.execute(select(votes).where(votes.c.id.in_(ids)))}
    return [found.get(id_) for id_ in ids]


def list_votes(store: Store, **equal: object) -> list[Vote]:
    """Everyone's votes, oldest first; or those with these values, such as one `owner`."""
    with store.reading() as connection:
        rows = connection.execute(select(votes).filter_by(**equal).order_by(votes.c.created)).all()
        held = read_copies(connection, copies.c.holder.in_(select(votes.c.id).filter_by(**equal)))
    return [
        Vote(
            row.id,
            row.owner,
            Case(row.task, held[row.id][: row.given], held[row.id][row.given :], row.model, row.revision),
            *(row.output, row.agree, row.pick, row.comment, row.correction, row.created),
            *(row.attribute_correction, row.direction, row.fault, row.changed),
        )
        for row in rows
    ]
