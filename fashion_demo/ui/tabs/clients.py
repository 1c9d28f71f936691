"""Choosing, adding, renaming and deleting clients."""

import hashlib

from fashion_demo.store import clients as stored
from fashion_demo.ui.actions import Context, Turn, action, panel
from fashion_demo.ui.state import PARKED_BOARDS, Board, State
from fashion_demo.ui.tabs import examples
from fashion_demo.ui.visit import Visit


def signature(visit: Visit) -> str:
    """Whose a browser's state is. Guests have no sign-in to hand over, so they share one."""
    return hashlib.sha256(visit.owner.encode()).hexdigest()[:16] if visit.visitor.name else "guest"


def resume(turn: Turn) -> bool:
    """Go on with the state's client; or if there is none such, start with the first and return False."""
    if known := turn.state.client in (client.id for client in turn.visit.clients):
        turn.visit.work_for(turn.state.client)
        turn.state.drop_missing(turn.visit.find)
    else:
        switch(turn, turn.visit.clients[0].id)
    return known


def switch(turn: Turn, client: str) -> None:
    """The last client's board is kept for when she comes back."""
    visit, old = turn.visit, turn.state
    visit.work_for(client)
    known, parked = {other.id for other in visit.clients}, old.parked | {old.client: old.board.step()}
    turn.state = state = State(visitor=signature(visit), client=visit.client.id, tab=old.tab)
    if step := parked.pop(client, None):
        state.board = Board(**step.model_dump())
    state.parked = dict([(id_, step) for id_, step in parked.items() if id_ in known][-PARKED_BOARDS:])
    if visit.mine.items or len(known) > 1:
        state.browsing.source = "mine"
    elif not step:
        state.board.pieces = examples.outfit(visit.studio)
    state.drop_missing(visit.find)


@panel
def client(turn: Turn) -> Context:
    return {"clients": turn.visit.clients}


@panel
def clients(turn: Turn) -> Context:
    return {"clients": turn.visit.clients}


@action
def choose_client(turn: Turn, value: str) -> None:
    switch(turn, value)


@action
def manage_clients(turn: Turn) -> None:
    turn.state.dialogs.clients = True


@action
def add_client(turn: Turn, name: str) -> None:
    added = stored.add_client(turn.visit.store, turn.visit.owner, name)
    turn.visit.reload()
    switch(turn, added.id)
    turn.confirm(f"“{added.name}”")


@action
def rename_client(turn: Turn, id: str, value: str) -> None:
    if value.strip():  # an emptied box is on its way to another name
        stored.change_client(turn.visit.store, turn.visit.owner, id, name=value)
        turn.visit.reload()
        turn.confirm("Name")


@action
def delete_client(turn: Turn, id: str) -> None:
    visit = turn.visit
    visit.studio.forget(visit.owner, stored.delete_client(visit.store, visit.owner, id))
    visit.reload()
    resume(turn)
    turn.message = "Client deleted."
