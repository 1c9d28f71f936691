"""What a browser tab is working on. The browser holds it, so it outlives a reload and a restart."""

from collections.abc import Callable
from typing import Annotated

from pydantic import BaseModel, Field

from fashion_demo.limits import MAX_CANDIDATES, MAX_NOTE, MAX_PIECES
from fashion_demo.ui.visit import Source

UNDO_STEPS = 20
IDEAS = 5

Outfit = Annotated[list[str], Field(max_length=MAX_PIECES)]


class Browsing(BaseModel):
    source: Source = "catalog"
    type: str | None = None
    query: str = Field(default="", max_length=MAX_NOTE)
    like: str | None = None
    page: int = Field(default=0, ge=0)
    editing: str | None = None


class Board(BaseModel):
    pieces: Outfit = []
    locked: Outfit = []
    focus: str | None = None  # the piece whose swaps are shown; without it, the weakest
    pair: Outfit = []  # whose evidence is shown
    history: list[Outfit] = Field(default=[], max_length=UNDO_STEPS)
    ideas: list[Outfit] = Field(default=[], max_length=IDEAS)


class Blank(BaseModel):
    given: Outfit = []
    candidates: list[str] = Field(default=[], max_length=MAX_CANDIDATES)
    shown: str | None = None  # the candidate that is explained; without it, the best
    picker: int | None = Field(default=None, ge=0)  # the page of the wardrobe that is open for adding candidates
    model: int = Field(default=0, ge=0)
    comparing: bool = False
    playing: bool = False
    picked: str | None = None
    rounds: int = 0
    agreed: int = 0


class State(BaseModel):
    browsing: Browsing = Browsing()
    board: Board = Board()
    blank: Blank = Blank()
    dress: str | None = None
    baseline: bool = False

    def drop_missing(self, exists: Callable[[str], object]) -> None:
        """Forget pieces that have been deleted, or that were never this visitor's."""

        def kept(refs: list[str]) -> list[str]:
            return [ref for ref in dict.fromkeys(refs) if exists(ref)]

        browsing, board, blank = self.browsing, self.board, self.blank
        board.pieces, board.ideas = kept(board.pieces), [idea for idea in board.ideas if kept(idea) == idea]
        board.locked = [ref for ref in board.locked if ref in board.pieces]
        blank.given, blank.candidates = kept(blank.given), kept(blank.candidates)
        browsing.like, browsing.editing, self.dress = (
            ref if ref and exists(ref) else None for ref in (browsing.like, browsing.editing, self.dress)
        )
