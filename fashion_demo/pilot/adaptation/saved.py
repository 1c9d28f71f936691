"""Adaptations are kept in the store, so every server has them and a Space's mirror keeps them."""

import copy
import hashlib
import json
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter
from safetensors.torch import load, save
from sqlalchemy import delete, insert, select, update

from fashion_demo.captions.model import CaptionModel
from fashion_demo.captions.writer import Writer
from fashion_demo.checkpoints import Checkpoint, Record, Weights
from fashion_demo.errors import InputError
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.pilot.adaptation.captions import added_words, with_words
from fashion_demo.pilot.adaptation.trials import Trial
from fashion_demo.store.database import Store, now
from fashion_demo.store.schema import adaptations as table
from fashion_demo.stylist import Stylist

_TRIALS = TypeAdapter(list[Trial])


@dataclass(frozen=True)
class Adaptation:
    id: str
    created: datetime
    trials: list[Trial]
    in_use: bool


class Adaptations:
    """Those of one pair of original models. Each holds only the weights that differ from them."""

    def __init__(self, store: Store, original: Stylist) -> None:
        self.store, self.original = store, original
        self._base = f"{original.outfit_model.revision} {original.caption_model.revision}"
        self._lock = threading.Lock()
        self._in_use: tuple[str | None, Stylist] = None, original

    def all(self) -> list[Adaptation]:
        """Newest first."""
        listed = select(table.c.id, table.c.created, table.c.report).filter_by(base=self._base)
        with self.store.reading() as connection:
            rows = connection.execute(listed.order_by(table.c.created.desc())).all()
        chosen = self._chosen()
        return [Adaptation(r.id, r.created, _TRIALS.validate_python(r.report["trials"]), r.id == chosen) for r in rows]

    def add(self, outfit_model: OutfitModel, caption_model: CaptionModel, trials: Sequence[Trial]) -> str:
        words = added_words(self.original.caption_model, caption_model)
        changed = _changes(self.original.outfit_model, outfit_model)
        changed |= _changes(with_words(self.original.caption_model, words), caption_model)
        weights, report = save(changed), {"trials": [asdict(trial) for trial in trials], "words": words}
        id_ = hashlib.sha256(self._base.encode() + weights + json.dumps(words).encode()).hexdigest()[:12]
        with self.store.writing() as connection:
            connection.execute(delete(table).filter_by(id=id_))  # the same feedback gives the same weights
            connection.execute(
                insert(table).values(id=id_, base=self._base, weights=weights, report=report, created=now())
            )
        return id_

    def choose(self, id_: str | None) -> None:
        """Have every server use this one. None is the original models."""
        own = update(table).filter_by(base=self._base)
        with self.store.writing() as connection:
            connection.execute(own.where(table.c.chosen.is_not(None)).values(chosen=None))
            if id_ is not None and not connection.execute(own.filter_by(id=id_).values(chosen=now())).rowcount:
                raise InputError(f"These models have no adaptation “{id_}”.")

    def in_use(self) -> Stylist:
        """The same object until another is chosen."""
        with self._lock:
            if (chosen := self._chosen()) != self._in_use[0]:
                self._in_use = chosen, self.stylist(chosen) if chosen else self.original
            return self._in_use[1]

    def stylist(self, id_: str) -> Stylist:
        with self.store.reading() as connection:
            row = connection.execute(select(table).filter_by(base=self._base, id=id_)).first()
        if row is None:
            raise InputError(f"These models have no adaptation “{id_}”.")
        original, weights = self.original, load(bytes(row.weights))
        stylist = copy.copy(original)
        if own := _of_kind(weights, OutfitModel.kind):
            stylist = original.using(_changed(original.outfit_model, copy.deepcopy(original.outfit_model), own))
        if own := _of_kind(weights, CaptionModel.kind):
            grown = with_words(original.caption_model, row.report["words"])
            stylist.caption_model = _changed(original.caption_model, grown, own)
            stylist.writer = Writer(stylist.caption_model, original.writer.extractor.cache)
        return stylist

    def _chosen(self) -> str | None:
        chosen = select(table.c.id).filter_by(base=self._base).where(table.c.chosen.is_not(None))
        with self.store.reading() as connection:
            return connection.scalar(chosen.order_by(table.c.chosen.desc()).limit(1))


def _changes(original: Checkpoint, model: Checkpoint) -> Weights:
    """In half precision, as a checkpoint keeps its parameters."""
    before, parameters = original.state_dict(), dict(model.named_parameters())
    changed = {name: value for name, value in model.state_dict().items() if not value.equal(before[name])}
    return {f"{model.kind}/{name}": (v.half() if name in parameters else v).contiguous() for name, v in changed.items()}


def _of_kind(weights: Weights, kind: str) -> Weights:
    return {name.partition("/")[2]: value for name, value in weights.items() if name.startswith(f"{kind}/")}


def _changed[Model: Checkpoint](original: Model, model: Model, changes: Weights) -> Model:
    model.load_state_dict(model.state_dict() | changes)
    model.revision = hashlib.sha256(original.revision.encode() + save(changes)).hexdigest()[:12]
    source = f"Adapted to a pilot's feedback from `{_name(original)}`, revision `{original.revision}`."
    model.folder, model.record = None, Record(f"{source} That model's data: {original.record.data}")
    return model


def _name(model: Checkpoint) -> str:
    """Its Hub id if it came from the Hub's cache, or else its folder's name."""
    folder = (model.folder or Path(model.kind)).absolute()
    cached = folder.parent.parent.name
    return cached.removeprefix("models--").replace("--", "/") if cached.startswith("models--") else folder.name
