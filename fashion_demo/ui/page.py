"""The Gradio page: its tabs, and the one function that all their clicks go through."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import gradio as gr
from pydantic import BaseModel, ValidationError

from fashion_demo.errors import InputError
from fashion_demo.ui import api
from fashion_demo.ui.actions import ACTIONS, Panels, Turn, action, draw
from fashion_demo.ui.state import Dialogs, State
from fashion_demo.ui.studio import Studio
from fashion_demo.ui.tabs import about, blank, caption, clients, editor, ideas, lead, looks, outfit, wardrobe
from fashion_demo.ui.views.rendering import render
from fashion_demo.ui.visit import Visit

_OUT_OF_DATE = "This page is out of date. Reload it."
_DIALOGS = (*editor.PANELS, "clients")
_ON_EVERY_TAB = ("client", "storage", *_DIALOGS)


class Tab(NamedTuple):
    label: str
    panels: Sequence[str]
    begin: Callable[[Turn], None] = lambda turn: None


TABS = frozendict(
    outfit=Tab("Outfit", (*wardrobe.PANELS, *outfit.PANELS, *ideas.PANELS)),
    blank=Tab("Fill in the blank", blank.PANELS, blank.begin),
    caption=Tab("Caption", caption.PANELS, caption.begin),
    looks=Tab("Looks", looks.PANELS),
    about=Tab("About", about.PANELS),
    lead=Tab("Pilot", lead.PANELS),
)


class Click(BaseModel):
    action: str
    arguments: dict[str, Any] = {}
    state: Any = None


@action
def show(turn: Turn, tab: str) -> None:
    if tab not in TABS:
        raise InputError(_OUT_OF_DATE)
    turn.state.tab = tab


@action
def close_dialog(turn: Turn) -> Panels:
    turn.state.dialogs = Dialogs()
    return _DIALOGS


def respond(visit: Visit, click: Click) -> dict[str, Any]:
    if click.action not in ACTIONS:
        raise InputError(_OUT_OF_DATE)
    try:
        state = State.model_validate(click.state)
    except ValidationError:  # a first visit, or the state of another release
        state = State()
    if state.client and state.visitor != clients.signature(visit):
        return {"reset": True}  # someone else has signed in here, and should get nothing of the last person's
    turn = Turn(visit, state)
    gone = not clients.resume(turn) and state.client
    names = None if gone and click.action != "show" else ACTIONS[click.action](turn, **click.arguments)
    if gone:
        turn.message = "That client has been deleted, so nothing was changed."
    if names is None:
        tab = TABS.get(turn.state.tab, TABS["outfit"])
        tab.begin(turn)
        names = (*tab.panels, *_ON_EVERY_TAB)
    panels = {name: draw(name, turn) for name in names}
    reply = {"panels": panels, "state": turn.state.model_dump()}
    return reply | {"message": turn.message, "tab": turn.tab, "reveal": turn.reveal}


def build_page(studio: Studio) -> gr.Blocks:
    def shell(name: str) -> None:
        script = "new URL('fashion/static/js/page.js', location.href).href"
        mount = f"import({script}).then((page) => page.mount(element, '{name}'))"
        gr.HTML(render(f"{name}/tab"), js_on_load=mount, apply_default_css=False)

    def tab_for_admins(request: gr.Request) -> gr.Tab:
        return gr.Tab(visible=bool((visitor := request.state.visitor) and visitor.admin))

    with gr.Blocks(title="Fashion Demo", analytics_enabled=False, fill_width=True) as page:
        with gr.Column(elem_id="fashion"):
            labels = {name: tab.label for name, tab in TABS.items()}
            gr.HTML(render("masthead", labels=labels), js_on_load=None, apply_default_css=False)
            if studio.settings.hub_sign_in:
                gr.LoginButton(size="sm", elem_classes="sign-out")
            with gr.Tabs():
                for name, label in labels.items():
                    if name != "lead" or studio.settings.admins:
                        with gr.Tab(label, elem_id=name, visible=name != "lead") as tab:
                            shell(name)
        if studio.settings.admins:
            page.load(tab_for_admins, outputs=tab, api_visibility="private", show_progress="hidden")
        api.add_endpoints(studio)
    return page
