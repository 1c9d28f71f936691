"""How the page works: a click names an action, which changes the state and says which panels to draw again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, validate_call

from fashion_demo.errors import InputError
from fashion_demo.ui.state import State
from fashion_demo.ui.views.rendering import render
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import Wardrobe

Panels = Sequence[str]
Context = dict[str, Any]


@dataclass
class Turn:
    """One action of one visitor."""

    visit: Visit
    state: State
    message: str | None = None
    tab: str | None = None  # to switch to
    reveal: str | None = None  # a panel to scroll to

    @property
    def shelf(self) -> Wardrobe:
        return self.visit.shelf(self.state.browsing.source)

    def confirm(self, what: str) -> None:
        """Say that something is stored, without claiming more than is true."""
        studio = self.visit.studio
        lasting = studio.settings.durable and not (studio.mirror and studio.mirror.problem)
        self.message = f"{what} saved." if lasting else f"{what} kept until this Space restarts."


ACTIONS: dict[str, Callable[..., Panels]] = {}
_PANELS: dict[str, Callable[[Turn], Context]] = {}


def action[Action: Callable[..., Panels]](function: Action) -> Action:
    """Let the page call this by its name. Its arguments are checked against their types."""
    function.__annotations__["turn"] = Any
    ACTIONS[function.__name__] = validate_call(config=ConfigDict(str_max_length=100_000))(function)
    return function


def panel(function: Callable[[Turn], Context]) -> Callable[[Turn], Context]:
    """Gives the values for the template of the same name."""
    _PANELS[function.__name__] = function
    return function


def draw(name: str, turn: Turn) -> str:
    try:
        return render(name, state=turn.state, **_PANELS[name](turn))
    except InputError as error:
        return render("refusal", message=str(error))
