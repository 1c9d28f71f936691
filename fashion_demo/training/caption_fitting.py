"""Fitting one captioning network to one set of dresses."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.probes import GarmentProbe
from fashion_demo.captions.network import Encoder, Network, overview
from fashion_demo.captions.vocabulary import tokenise
from fashion_demo.training.caption_data import Dress
from fashion_demo.training.caption_loss import Batch, CaptionLoss, make_targets, select
from fashion_demo.training.features import Photos, encode_photos
from fashion_demo.training.loop import History, Schedule, fit, on_device
from fashion_demo.training.probes import garment_logits

VIEWS = ("plain", "staged")

_STAGED_SHARE = 0.25


class Dresses(Protocol):
    """Dresses, and what an encoder reads of them."""

    @property
    def dresses(self) -> list[Dress]: ...

    def inputs(self, rows: Tensor, augment: bool = False) -> tuple[Tensor, ...]: ...


@dataclass(frozen=True)
class Encoded:
    dresses: list[Dress]
    photos: Photos  # every dress in one view, then every dress in the next
    garment: Tensor  # the garment probe's logits

    def inputs(self, rows: Tensor, augment: bool = False) -> tuple[Tensor, ...]:
        if augment:
            rows = rows + len(self.dresses) * (torch.rand(len(rows)) < _STAGED_SHARE)
        return self.photos.regions[rows], self.photos.pooled[rows], self.garment[rows]

    @property
    def views(self) -> int:
        return len(self.photos) // len(self.dresses)

    def worth(self) -> Tensor:
        """How much each photo counts in fitting a probe."""
        return torch.where(torch.arange(len(self.photos)) < len(self.dresses), 1, _STAGED_SHARE / (1 - _STAGED_SHARE))

    def overviews(self) -> Tensor:
        chunks = zip(
            self.photos.regions.split(256), self.photos.pooled.split(256), self.garment.split(256), strict=True
        )
        return torch.cat([overview(*chunk) for chunk in chunks])


def encode(backbone: Backbone, probe: GarmentProbe, dresses: list[Dress], views: Sequence[str]) -> Encoded:
    photos = encode_photos(backbone, [dress.image for dress in dresses], views)
    return Encoded(dresses, photos, garment_logits(probe, photos))


def fit_network(
    network: Network,
    train: Dresses,
    valid: Dresses,
    schedule: Schedule,
    progress_file: Path,
    taught: nn.Module | None = None,
    share: float = 1.0,
) -> History:
    """Train on a random `share` of the dresses, starting from the encoder `taught` if it is given."""
    if taught is not None:
        network.encoder.load_state_dict(taught.state_dict())
    elif isinstance(network.encoder, Encoder) and isinstance(train, Encoded):
        network.encoder.standardise.fit(train.overviews())
    captioned = [index for index, dress in enumerate(train.dresses) if dress.captions]
    chosen = torch.tensor(random.Random(schedule.seed).sample(captioned, max(1, round(share * len(captioned)))))
    wordings = len(train.dresses[captioned[0]].captions)
    targets = make_targets([text for index in chosen for text in train.dresses[index].captions], network.vocabulary)
    tags = _tags([train.dresses[index] for index in chosen])

    def batch(rows: Tensor) -> Batch:
        captions = select(targets, wordings * rows + torch.randint(wordings, rows.shape))
        return Batch(train.inputs(chosen[rows], augment=True), captions, tags[rows])

    held = torch.tensor([index for index, dress in enumerate(valid.dresses) if dress.captions])
    answers = make_targets([valid.dresses[index].captions[0] for index in held], network.vocabulary)

    def validate(loss: CaptionLoss) -> dict[str, float]:
        chunks = torch.arange(len(held)).tensor_split(1 + len(held) // 64)
        batches = (Batch(valid.inputs(held[rows]), select(answers, rows), tags[:0]) for rows in chunks)
        return {"log-likelihood": -sum(float(loss(on_device(batch, loss))) for batch in batches) / len(chunks)}

    loss = CaptionLoss(network, tags.shape[1], guided=isinstance(train, Encoded))
    return fit(loss, len(chosen), batch, validate, schedule, progress_file)


def _tags(dresses: Sequence[Dress]) -> Tensor:
    """Each dress's colour and pattern, and all the words written of it, for the encoder to learn to see."""
    tags = [
        {*tokenise(dress.captions[0]), *tokenise(dress.cells.get("caption", ""))}
        | {f"{column}: {word}" for column in ("colour", "pattern") for word in dress.cells.get(column, "").split()}
        for dress in dresses
    ]
    common = sorted(tag for tag, count in Counter(tag for own in tags for tag in own).items() if count >= 15)
    return torch.tensor([[float(tag in own) for tag in common] for own in tags])
