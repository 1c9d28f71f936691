"""What a browser tab is working on. The browser holds it, so it outlives a reload and a restart."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field

from fashion_demo.limits import MAX_CANDIDATES, MAX_NOTE, MAX_PIECES
from fashion_demo.ui.visit import Source

UNDO_STEPS = 20
IDEAS = 5
CAPSULE_LOOKS = 30
SEEN_IDEAS = 300
PARKED_BOARDS = 20

Outfit = Annotated[list[str], Field(max_length=MAX_PIECES)]
Count = Annotated[int, Field(ge=0)]


class Browsing(BaseModel):
    source: Source = "catalog"
    type: str | None = None
    query: str = Field(default="", max_length=MAX_NOTE)
    like: str | None = None
    page: Count = 0


class Step(BaseModel):
    """All that Undo brings back."""

    pieces: Outfit = []
    locked: Outfit = []
    look: str | None = None  # the saved look that is open


class Board(Step):
    focus: str | None = None  # the item whose swaps are shown; without it, the weakest
    facet: str | None = None  # of the reason whose maps are shown
    pair: Outfit = []  # whose match is shown
    history: list[Step] = Field(default=[], max_length=UNDO_STEPS)

    def step(self) -> Step:
        return Step(pieces=self.pieces, locked=self.locked, look=self.look)


class Purchase(BaseModel):
    ref: str
    unlocks: int
    looks: list[Outfit] = Field(max_length=IDEAS)


class Ideas(BaseModel):
    """Suggested looks; with `packing`, a capsule; or what to buy."""

    looks: list[Outfit] = Field(default=[], max_length=CAPSULE_LOOKS)
    kept: Outfit = []  # what they were made around
    seen: list[Outfit] = Field(default=[], max_length=SEEN_IDEAS)  # what each look so far added to that
    packing: list[str] = Field(default=[], max_length=MAX_CANDIDATES)
    capsule: int = IDEAS  # looks that she asked for
    purchases: list[Purchase] = Field(default=[], max_length=IDEAS)
    brief: str = ""  # as it was read when they were made
    notes: list[str] = []


class Question(BaseModel):
    given: Outfit = []
    type: str | None = None  # of the blank
    candidates: list[str] = Field(default=[], max_length=MAX_CANDIDATES)
    shown: str | None = None  # the candidate that is explained; without it, the best


class Blank(BaseModel):
    explored: Question = Question()
    board: Outfit = []  # as it was when the question was asked
    edited: bool = False  # whether she chose the blank or its candidates
    source: Source = "catalog"
    picker: Count | None = None  # the page of the wardrobe that is open for adding candidates
    model: Count = 0
    facet: str | None = None
    comparing: bool = False
    playing: bool = False
    round: Question = Question()
    picked: str | None = None
    rounds: int = 0
    agreed: int = 0

    @property
    def question(self) -> Question:
        return self.round if self.playing else self.explored


class Found(BaseModel):
    """One of the items in a photo of several."""

    ref: str
    new: bool
    ticked: bool = True


class Dialogs(BaseModel):
    item: str | None = None
    found: list[Found] = Field(default=[], max_length=MAX_CANDIDATES)
    clients: bool = False


class State(BaseModel):
    visitor: str = ""
    client: str = ""
    tab: str = "outfit"
    browsing: Browsing = Browsing()
    board: Board = Board()
    parked: dict[str, Step] = Field(default={}, max_length=PARKED_BOARDS)  # other clients' boards
    ideas: Ideas = Ideas()
    blank: Blank = Blank()
    dialogs: Dialogs = Dialogs()
    dress: str | None = None
    baseline: bool = False
    captions_page: Count = 0
    lookbook: str | None = None
    looks_page: Count = 0

    def drop_missing(self, exists: Callable[[str], object]) -> None:
        """Forget items that have been deleted, or that were never this client's."""

        def kept(refs: list[str]) -> list[str]:
            return [ref for ref in dict.fromkeys(refs) if exists(ref)]

        board = self.board
        board.pieces, self.ideas.looks = kept(board.pieces), [idea for idea in self.ideas.looks if kept(idea) == idea]
        self.ideas.purchases = [one for one in self.ideas.purchases if all(kept(look) == look for look in one.looks)]
        board.locked = [ref for ref in board.locked if ref in board.pieces]
        for question in (self.blank.explored, self.blank.round):
            question.given, question.candidates = kept(question.given), kept(question.candidates)
        self.dialogs.found = [one for one in self.dialogs.found if exists(one.ref)]
        self.browsing.like, self.dialogs.item, self.dress = (
            ref if ref and exists(ref) else None for ref in (self.browsing.like, self.dialogs.item, self.dress)
        )
