"""Saving looks, and reading them as they are now."""

from collections.abc import Sequence
from dataclasses import replace

from fashion_demo.store import looks
from fashion_demo.store.looks import Look, ScoredOutfit
from fashion_demo.ui.views import reasons
from fashion_demo.ui.visit import Visit
from fashion_demo.ui.wardrobe import CATALOG


def save(visit: Visit, refs: Sequence[str], name: str | None = None, lookbook: str | None = None) -> Look:
    look = looks.add_look(*visit.scope, name, _scored(visit, refs), lookbook)
    visit.reload()
    return look


def save_once(visit: Visit, refs: Sequence[str], lookbook: str | None = None) -> Look:
    """The look with just these items, which is saved if there is none."""
    return saved_as(visit, refs) or save(visit, refs, None, lookbook)


def saved_as(visit: Visit, refs: Sequence[str]) -> Look | None:
    return next((look for look in visit.looks.values() if {item.id for item in look.pieces} == set(refs)), None)


def update(visit: Visit, id_: str, refs: Sequence[str]) -> Look:
    visit.studio.forget_photos(looks.replace_outfit(*visit.scope, id_, _scored(visit, refs)))
    visit.reload()
    return visit.look(id_)


def delete(visit: Visit, id_: str) -> None:
    visit.studio.forget_photos(looks.delete_look(*visit.scope, id_))
    visit.reload()


def refs_of(visit: Visit, look: Look) -> list[str]:
    """The wardrobe's own items, and the look's copy of any that has gone or that the catalogue has changed."""

    def is_current(ref: str, digest: str) -> bool:
        if ref.startswith(CATALOG):
            return bool(visit.find(ref)) and visit.stored([ref])[0].digest == digest
        return ref in visit.mine.items

    return [item.id if is_current(item.id, item.digest) else f"{look.id}.{n}" for n, item in enumerate(look.pieces)]


def rescored(visit: Visit, look: Look) -> Look:
    """With the score that the board would give it today."""
    outfit = _scored(visit, refs_of(visit, look))
    return replace(look, score=outfit.score, reason=outfit.reason)


def _scored(visit: Visit, refs: Sequence[str]) -> ScoredOutfit:
    result = visit.stylist.score(visit.encoded(refs))
    return ScoredOutfit(visit.stored(refs), visit.open, result.score, reasons.summary(result))
