"""The pilot lead adapts the models to the feedback, and switches between them."""

from fashion_demo.errors import InputError
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.studio import Studio

PANELS = ("adapting",)

_SHOWN = 5  # the newest, and the one in use


def _studio(turn: Turn) -> Studio:
    if not turn.visit.visitor.admin:
        raise InputError("Only the pilot's admins can see this.")
    return turn.visit.studio


@panel
def adapting(turn: Turn) -> Context:
    studio = _studio(turn)
    shown = [own for number, own in enumerate(studio.adaptations.all()) if number < _SHOWN or own.in_use]
    return {"job": studio.adapting, "adaptations": shown}


@action
def adapt(turn: Turn) -> Panels:
    _studio(turn).adapting.start()
    return PANELS


@action
def watch_adapting(turn: Turn) -> Panels:
    return PANELS


@action
def use_models(turn: Turn, adaptation: str | None) -> Panels:
    studio = _studio(turn)
    studio.adaptations.choose(adaptation)
    studio.follow_choice()
    turn.message = f"Everyone now gets the {'adapted' if adaptation else 'original'} models."
    return PANELS
