"""The models' figures and limits, and the visitor's own data."""

from fashion_demo.figures import shown
from fashion_demo.pilot.personal import forget
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import State


@panel
def about(turn: Turn) -> Context:
    stylist = turn.visit.stylist
    models = {"Outfits": stylist.outfit_model, "Captions": stylist.caption_model}
    return {
        "visitor": turn.visit.visitor,
        "settings": turn.visit.studio.settings,
        "models": [
            (title, model, {data: shown(figures) for data, figures in model.record.results.items()})
            for title, model in models.items()
        ],
    }


@panel
def storage(turn: Turn) -> Context:
    studio = turn.visit.studio
    return {"durable": studio.settings.durable, "failing": bool(studio.mirror and studio.mirror.problem)}


@action
def delete_everything(turn: Turn) -> Panels:
    visit = turn.visit
    visit.studio.forget(visit.owner, forget(visit.store, visit.owner))
    turn.state, turn.message = State(), "Your photos, looks and feedback are deleted."
    return ()
