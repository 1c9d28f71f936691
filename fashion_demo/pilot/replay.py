"""Putting each case that was voted on to a model again."""

import os
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from fashion_demo.errors import InputError
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.pilot.adaptation.saved import Adaptations
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import encode, open_photo
from fashion_demo.store.votes import Vote
from fashion_demo.stylist import Stylist


def replay(
    store: Store, votes: Sequence[Vote], fusion_model: str | None, caption_model: str | None
) -> Iterator[dict[str, Any]]:
    """Each vote's answer then and now: from the given model, or else from the one that the vote was about.

    Where those weights are gone, the served model of the same name answers, and `same_model` says so.
    """
    settings = [
        os.environ.get(f"FASHION_DEMO_{name}") or None for name in ("FUSION_MODEL", "CAPTION_MODEL", "SEGMENTER")
    ]
    served = Stylist.load(settings[0], settings[1], settings[2])
    given = Stylist.load(fusion_model, caption_model, settings[2]) if fusion_model or caption_model else served
    known = cache(partial(_known_stylists, store, served))

    def chosen(case: Case) -> Stylist:
        if caption_model if case.task == "caption" else fusion_model:
            return given
        if _model(served, case) == (case.model, case.revision):
            return served
        namesakes = [own for own in known() if _model(own, case)[0] == case.model] or [served]
        return next((own for own in namesakes if _model(own, case)[1] == case.revision), namesakes[0])

    for vote in votes:
        stylist, owned = chosen(vote.case), (store, vote.owner)
        name, revision = _model(stylist, vote.case)
        try:
            now = vote.case.answer(stylist, partial(encode, stylist, *owned), partial(open_photo, *owned))
        except InputError as error:
            now = {"refused": str(error)}
        asked = {"model": f"{name} {revision}", "same_model": revision == vote.case.revision}
        yield {"id": vote.id, "task": vote.case.task, "agree": vote.agree, "then": vote.output, "now": now} | asked


def _known_stylists(store: Store, served: Stylist) -> list[Stylist]:
    compared = filter(None, map(str.strip, os.environ.get("FASHION_DEMO_COMPARE", "").split(",")))
    bundled, adaptations = Stylist.load(), Adaptations(store, served)
    adapted = (adaptations.stylist(adaptation.id) for adaptation in adaptations.all())
    return [
        served,
        *adapted,
        *map(served.using, compared),
        bundled,
        *map(bundled.using, sorted(CHECKPOINTS.glob("outfits-*"))),
    ]


def _model(stylist: Stylist, case: Case) -> tuple[str, str]:
    """The name and the revision of the model that would answer it."""
    if case.task == "caption":
        return "captions", stylist.caption_model.revision
    return stylist.outfit_model.config.fusion.name, stylist.outfit_model.revision
