"""The Gradio page: its tabs, and the one function that all their clicks go through."""

from collections.abc import Callable
from typing import Any, NamedTuple

import gradio as gr
from pydantic import BaseModel, ValidationError

from fashion_demo.errors import FashionDemoError, InputError
from fashion_demo.ui import api
from fashion_demo.ui.actions import ACTIONS, Panels, Turn, action, draw
from fashion_demo.ui.server.visitors import visitor_of
from fashion_demo.ui.state import State
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.tabs import about, blank, caption, examples, lead, looks, outfit, wardrobe
from fashion_demo.ui.views.rendering import render
from fashion_demo.ui.visit import Visit

_OUT_OF_DATE = "This page is out of date. Reload it."
_SCRIPTS = "".join(f'<script src="fashion/static/{name}.js"></script>' for name in ("page", "uploads", "words"))


class Tab(NamedTuple):
    label: str
    panels: Panels
    begin: Callable[[Turn], None] = lambda turn: None


TABS = {
    "outfit": Tab("Outfit", (*wardrobe.PANELS, *outfit.PANELS, "ideas")),
    "blank": Tab("Fill in the blank", blank.PANELS, blank.begin),
    "caption": Tab("Caption", caption.PANELS, caption.begin),
    "looks": Tab("Looks", [looks.looks.__name__]),
    "about": Tab("About", [about.about.__name__]),
    "lead": Tab("Pilot", [lead.lead.__name__]),
}


class Click(BaseModel):
    action: str
    arguments: dict[str, Any]
    state: Any = None


@action
def show(turn: Turn, tab: str) -> Panels:
    if tab not in TABS:
        raise InputError(_OUT_OF_DATE)
    TABS[tab].begin(turn)
    return (*TABS[tab].panels, "storage")


def respond(visit: Visit, click: Click) -> dict[str, Any]:
    turn = Turn(visit, _resumed(visit, click.state))
    if click.action not in ACTIONS:
        raise InputError(_OUT_OF_DATE)
    names = ACTIONS[click.action](turn, **click.arguments)
    return {
        "panels": {name: draw(name, turn) for name in names},
        "state": turn.state.model_dump(),
        "message": turn.message,
        "tab": turn.tab and TABS[turn.tab].label,
        "reveal": turn.reveal,
    }


def build_page(studio: Studio) -> gr.Blocks:
    def act(click: Any, request: gr.Request) -> dict[str, Any]:
        try:
            return respond(Visit(studio, visitor_of(request)), Click.model_validate(click))
        except FashionDemoError as error:
            return {"error": str(error)}
        except ValidationError as error:
            return {"error": f"That could not be done: {error.errors()[0]['msg'].lower()}."}

    def shell(name: str) -> None:
        mount = f"fashion.mount(element, server, '{name}')"
        html = render(f"tabs/{name}")
        gr.HTML(html, js_on_load=mount, server_functions=[act], head=_SCRIPTS, apply_default_css=False)

    def tab_for_admins(request: gr.Request) -> gr.Tab:
        return gr.Tab(visible=bool((visitor := request.state.visitor) and visitor.admin))

    with gr.Blocks(title="Fashion Demo", analytics_enabled=False, fill_width=True) as page:
        with gr.Column(elem_id="fashion"):
            gr.HTML(render("masthead"), js_on_load=None, apply_default_css=False)
            if studio.settings.hub_sign_in:
                gr.LoginButton(size="sm")
            with gr.Tabs():
                for name, spec in TABS.items():
                    if name != "lead" or studio.settings.admins:
                        with gr.Tab(spec.label, elem_id=name, visible=name != "lead") as tab:
                            shell(name)
        if studio.settings.admins:
            page.load(tab_for_admins, outputs=tab, api_visibility="private", show_progress="hidden")
        api.add_endpoints(studio)
    return page


def _resumed(visit: Visit, held: Any) -> State:
    try:
        state = State.model_validate(held)
    except ValidationError:  # a first visit, or the state of another release
        state = State()
        if visit.mine.garments:
            state.browsing.source = "mine"
        else:
            state.board.pieces = examples.outfit(visit.studio)
    state.drop_missing(visit.find)
    return state
