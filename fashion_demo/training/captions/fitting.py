"""Fitting one captioner to one set of dresses."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from fashion_demo.captions.captioners.base import Captioner
from fashion_demo.captions.looks import Looks
from fashion_demo.captions.vocabulary import tokenise
from fashion_demo.encoders.features import Inputs
from fashion_demo.training.captions.data import Dress
from fashion_demo.training.captions.loss import Batch, CaptionLoss, make_targets, select
from fashion_demo.training.loop import History, Schedule, fit, on_device

_LOOK_LEFT_OPEN = 0.2  # so that it can also choose a look by itself, as in the paper
_HINT_NOISE = 0.15
_FEWEST_TAGGED = 15


@dataclass(frozen=True)
class Captioned:
    """Dresses with captions, and what a captioner is given of them."""

    dresses: Sequence[Dress]
    inputs: Callable[[Tensor], Inputs | Tensor]
    hints: Tensor

    def looks(self, captioner: Captioner, looks: Looks) -> Tensor:
        number = {look: n for n, look in enumerate(looks, start=1)} if captioner.config.looks else {}
        return torch.tensor([number.get(dress.labels.get("look", ""), 0) for dress in self.dresses])


def transfer(source: Captioner, target: Captioner, decoder: bool) -> None:
    """Copy the encoder's weights as in the paper, and with `decoder` the rest too, for the words that both know."""
    target.encoder.load_state_dict(source.encoder.state_dict())
    if not decoder:
        return
    old = {word: row for row, word in enumerate(source.config.vocabulary)}
    rows, old_rows = zip(
        *((row, old[word]) for row, word in enumerate(target.config.vocabulary) if word in old), strict=True
    )
    weights = target.state_dict()
    for name, value in source.state_dict().items():
        if name.startswith(("embed.", "again")) or (name.startswith("predict.") and len(value) == len(old)):
            weights[name][list(rows)] = value[list(old_rows)]
        else:
            weights[name][: len(value)] = value  # the target may have more looks


def fit_captioner(
    captioner: Captioner,
    train: Captioned,
    valid: Captioned,
    looks: Looks,
    schedule: Schedule,
    file: Path,
    share: float = 1.0,
) -> History:
    """Train on a random `share` of the dresses."""
    vocabulary, guided = captioner.config.vocabulary, captioner.tuned is None
    chosen = torch.tensor(
        random.Random(schedule.seed).sample(range(len(train.dresses)), max(1, round(share * len(train.dresses))))
    )
    targets, answers = (
        make_targets([str(dress.caption) for dress in own.dresses], vocabulary) for own in (train, valid)
    )
    (wanted, held_looks), tags = (own.looks(captioner, looks) for own in (train, valid)), _tags(train.dresses)

    def batch(places: Tensor) -> Batch:
        rows = chosen[places]
        hints = train.hints[rows] * (1 + _HINT_NOISE * torch.randn(len(rows), train.hints.shape[1]))
        asked = wanted[rows] * (torch.rand(len(rows)) > _LOOK_LEFT_OPEN)
        return Batch(train.inputs(rows), hints, asked, select(targets, rows), tags[rows])

    def validate(loss: CaptionLoss) -> dict[str, float]:
        chunks = torch.arange(len(valid.dresses)).split(32)
        batches = (
            Batch(valid.inputs(rows), valid.hints[rows], held_looks[rows], select(answers, rows), tags[:0])
            for rows in chunks
        )
        total = sum(len(batch.looks) * float(loss(on_device(batch, loss))) for batch in batches)
        return {"log-likelihood": -total / len(valid.dresses)}

    return fit(CaptionLoss(captioner, tags.shape[1], guided), len(chosen), batch, validate, schedule, file)


def _tags(dresses: Sequence[Dress]) -> Tensor:
    """Each dress's colour and pattern, and all the words written of it, for the encoder to learn to see."""
    tags = [
        {*tokenise(dress.caption or ""), *tokenise(dress.cells.get("caption", ""))}
        | {f"{column}: {word}" for column in ("colour", "pattern") for word in dress.cells.get(column, "").split()}
        for dress in dresses
    ]
    common = sorted(
        tag for tag, count in Counter(tag for own in tags for tag in own).items() if count >= _FEWEST_TAGGED
    )
    return torch.tensor([[float(tag in own) for tag in common] for own in tags])
