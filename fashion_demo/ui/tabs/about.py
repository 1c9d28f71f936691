"""How to read the page, the visitor's own data, and the models' figures."""

from fashion_demo.figures import shown
from fashion_demo.pilot.personal import forget
from fashion_demo.ui.actions import Context, Turn, action, panel
from fashion_demo.ui.tabs import clients

PANELS = ("about",)


@panel
def about(turn: Turn) -> Context:
    stylist = turn.visit.stylist
    models = {"Outfits": stylist.outfit_model, "Cut-outs": stylist.segmenter_model, "Captions": stylist.caption_model}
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
def delete_everything(turn: Turn) -> None:
    visit = turn.visit
    visit.studio.forget(visit.owner, forget(visit.store, visit.owner))
    visit.reload()
    clients.resume(turn)
    turn.message = "Your clients, photos, looks and feedback are deleted."
