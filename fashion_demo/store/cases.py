"""Something that a model answered, in a form that can be voted on and run again."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from fashion_demo.errors import InputError
from fashion_demo.store.items import Opener, StoredItem
lazy from fashion_demo.items import Item
lazy from fashion_demo.stylist import Stylist

Task = Literal["score", "swap", "blank", "caption"]


@dataclass(frozen=True)
class Case:
    task: Task
    given: list[StoredItem]  # the outfit, or the dress
    candidates: list[StoredItem]  # a blank's; or a swap's two, the item that goes and the one that comes
    model: str
    revision: str

    def __post_init__(self) -> None:
        if self.task not in get_args(Task):
            raise InputError(f"“{self.task}” is not a task. Use one of: {', '.join(get_args(Task))}.")
        if self.task == "caption" and len(self.given) != 1:
            raise InputError("A caption is of one dress.")
        if self.task != "blank" and len(self.candidates) != (2 if self.task == "swap" else 0):
            raise InputError("A swap has two candidates, the piece that goes and the one that comes; a score has none.")

    def id(self, owner: str) -> str:
        """The same for the same question to the same weights, so that a visitor has one vote on it."""
        given, candidates = ([item.content for item in items] for items in (self.given, self.candidates))
        question = (sorted(given), candidates if self.task == "swap" else sorted(candidates))
        asked = given[0][0] if self.task == "caption" else question
        return hashlib.sha256(repr((owner, self.task, self.revision, asked)).encode()).hexdigest()[:32]

    def answer(self, stylist: Stylist, encode: Callable[[StoredItem], Item], open_: Opener) -> dict[str, Any]:
        if self.task == "caption":
            (dress,) = self.given
            return stylist.caption(
                open_(dress), mask=encode(dress).mask if dress.mask else None, is_dress=True
            ).summary()
        given, candidates = list(map(encode, self.given)), list(map(encode, self.candidates))
        if self.task == "score":
            result = stylist.score(given)
            return {"score": result.score, "weakest": result.weakest}
        if self.task == "swap":
            before, after = (stylist.score([*given, candidate]).score for candidate in candidates)
            return {"before": before, "after": after}
        choice = stylist.fill_blank(given, candidates)
        return {"best": choice.best, "scores": choice.scores}
