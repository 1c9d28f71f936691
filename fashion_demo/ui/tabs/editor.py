"""One item's details, where each correction is saved as it is made; and the items found in a photo of several."""

from typing import Literal

from fashion_demo.errors import InputError
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.state import Browsing, Dialogs, Found
from fashion_demo.ui.tabs.outfit import start_outfit
from fashion_demo.ui.work import items

PANELS = ("editor", "found")

Trait = Literal["kind", "colour", "pattern", "formality", "warmth"]


@panel
def editor(turn: Turn) -> Context:
    visit, ref = turn.visit, turn.state.dialogs.item
    if ref is None:
        return {"item": None}
    return {
        "item": visit.items([ref])[0],
        "traits": visit.encoded([ref])[0].traits,
        "own": ref in visit.mine.items,
        "others": [client for client in visit.clients if client.id != visit.client.id],
    }


@panel
def found(turn: Turn) -> Context:
    listed = turn.state.dialogs.found
    return {"found": list(zip(turn.visit.items([one.ref for one in listed]), listed, strict=True))}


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
def set_trait(turn: Turn, ref: str, trait: Trait, value: str) -> None:
    items.change(turn.visit, ref, traits={trait: value})
    turn.confirm(trait.capitalize())


@action
def forget_traits(turn: Turn, ref: str) -> None:
    items.change(turn.visit, ref, traits=dict.fromkeys(turn.visit.own(ref).traits or ()))


@action
def retouch(turn: Turn, ref: str, x: float = 0.5, y: float = 0.5) -> None:
    items.retouch(turn.visit, ref, min(max(x, 0), 1), min(max(y, 0), 1))


@action
def cut_again(turn: Turn, ref: str, whole: bool = False) -> None:
    items.set_mask(turn.visit, ref, items.WHOLE_PHOTO if whole else None)


@action
def turn_photo(turn: Turn, ref: str) -> None:
    items.turn(turn.visit, ref)


@action
def photo_replaced(turn: Turn) -> None:
    turn.confirm("Photo")


@action
def find_others(turn: Turn, ref: str) -> None:
    added = items.add_all(turn.visit, turn.visit.item(ref).open())
    if len(added) == 1 and not added[0].new:
        raise InputError("No other piece was found in this photo.")
    items_found(turn, [Found(ref=one.ref, new=one.new) for one in added])


@action
def items_found(turn: Turn, found: list[Found]) -> None:
    """They are in the wardrobe already, so that a reload loses none. Those that she unticks go again."""
    turn.state.dialogs = Dialogs(found=[one for one in found if turn.visit.find(one.ref)])
    turn.state.browsing = Browsing(source="mine")


@action
def tick_found(turn: Turn, ref: str, value: bool) -> Panels:
    for one in turn.state.dialogs.found:
        one.ticked = value if one.ref == ref else one.ticked
    return ("found",)


@action
def keep_found(turn: Turn, wear: bool = False) -> None:
    listed, turn.state.dialogs = turn.state.dialogs.found, Dialogs()
    for one in listed:
        if one.new and not one.ticked:
            items.delete(turn.visit, one.ref)
    if wear:
        start_outfit(turn, [one.ref for one in listed if one.ticked])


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
