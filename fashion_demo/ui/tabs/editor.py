"""One item's details, where each correction is saved as it is made."""

from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.work import items

PANELS = ("editor",)


@panel
def editor(turn: Turn) -> Context:
    visit, ref = turn.visit, turn.state.dialogs.item
    if ref is None:
        return {"item": None}
    others = [client for client in visit.clients if client.id != visit.client.id]
    return {"item": visit.items([ref])[0], "own": ref in visit.mine.items, "others": others}


@action
def edit(turn: Turn, ref: str) -> Panels:
    turn.state.dialogs.item = turn.visit.item(ref).ref
    return PANELS


@action
def set_type(turn: Turn, ref: str, value: str) -> None:
    items.change(turn.visit, ref, type_=value)
    turn.confirm("Type")


@action
def set_description(turn: Turn, ref: str, value: str) -> None:
    items.change(turn.visit, ref, description=value)
    turn.confirm("Description")


@action
def send_item(turn: Turn, ref: str, to: str, keep: bool) -> None:
    items.send(turn.visit, ref, to, keep)
    turn.state.drop_missing(turn.visit.find)
    name = next(client.name for client in turn.visit.clients if client.id == to)
    turn.message = f"{'Copied' if keep else 'Moved'} to “{name}”."


@action
def delete_item(turn: Turn, ref: str) -> None:
    items.delete(turn.visit, ref)
    turn.state.drop_missing(turn.visit.find)
    turn.message = "Piece deleted."
