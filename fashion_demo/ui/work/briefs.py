"""A client's brief: her words, and how they were read or corrected."""

from dataclasses import asdict, replace
from typing import Any

from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.store.clients import change_client
from fashion_demo.styling.briefs import Brief
from fashion_demo.ui.visit import Visit


def current(visit: Visit) -> Brief | None:
    return Brief(**stored) if (stored := visit.client.brief) else None


def read(visit: Visit, text: str) -> None:
    """The same words again keep her corrections. No words clear the brief."""
    words, old = checked_text(text, MAX_NOTE, "brief"), current(visit)
    if not (old and old.text == words):
        _keep(visit, visit.stylist.brief(words) if words else None)


def correct(visit: Visit, **values: Any) -> None:
    _keep(visit, replace(current(visit) or Brief(), **values))


def _keep(visit: Visit, brief: Brief | None) -> None:
    change_client(*visit.scope, brief=brief and asdict(brief))
    visit.reload()
