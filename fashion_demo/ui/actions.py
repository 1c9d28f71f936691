"""How the page works: a click names an action, which changes the state, and then panels are drawn again."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import ConfigDict, validate_call

from fashion_demo.errors import InputError
from fashion_demo.ui.state import State
from fashion_demo.ui.views.rendering import render
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import Wardrobe

type Panels = Sequence[str] | None  # to draw again; None is all that are in view
type Context = dict[str, Any]


@dataclass
class Turn:
    """One action of one visitor."""

    visit: Visit
    state: State
    message: str | None = None
    tab: str | None = None  # to switch to
    reveal: str | None = None  # a panel to scroll to

    @property
    def wardrobe(self) -> Wardrobe:
        return self.visit.wardrobe(self.state.browsing.source)

    def confirm(self, what: str) -> None:
        """Say that something is stored, without claiming more than is true."""
        studio = self.visit.studio
        lasting = studio.settings.durable and not (studio.mirror and studio.mirror.problem)
        self.message = f"{what} saved." if lasting else f"{what} kept until this Space restarts."


class Page[Row](NamedTuple):
    rows: Sequence[Row]
    number: int  # from 0
    pages: int
    start: int = 0


def paged[Row](rows: Sequence[Row], number: int, size: int) -> Page[Row]:
    pages = max(1, math.ceil(len(rows) / size))
    start = size * (number := min(number, pages - 1))
    return Page(rows[start : start + size], number, pages, start)


ACTIONS: dict[str, Callable[..., Panels]] = {}
_PANELS: dict[str, Callable[[Turn], Context]] = {}


def action[Action: Callable[..., Panels]](function: Action) -> Action:
    """Let the page call this by its name. Its arguments are checked against their types."""
    function.__annotations__["turn"] = Any
    ACTIONS[function.__name__] = validate_call(config=ConfigDict(str_max_length=100_000))(function)
    return function


def panel(function: Callable[[Turn], Context]) -> Callable[[Turn], Context]:
    """Gives the values for the template of the same name, in the folder named after its module."""
    _PANELS[function.__name__] = function
    return function


def draw(name: str, turn: Turn) -> str:
    values = _PANELS[name]
    try:
        return render(f"{values.__module__.rpartition('.')[2]}/{name}", state=turn.state, **values(turn))
    except InputError as error:
        return render("refusal", message=str(error))
