"""Training a fusion and its spaces on people's outfits, over a frozen encoder's features."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from fashion_demo.encoders.precision import fastest_setup
from fashion_demo.outfits.fusions.base import Batch
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.outfits.traits import fusion_prior
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.loop import Schedule, fit, on_device
from fashion_demo.training.outfits.batches import OutfitSampler
from fashion_demo.training.outfits.calibration import calibrate
from fashion_demo.training.outfits.data import make_questions
from fashion_demo.training.outfits.features import EncodedSplit
from fashion_demo.training.outfits.losses import ListwiseLoss, MatchLoss, OutfitBatch, TripletBatch, TripletLoss
from fashion_demo.training.outfits.metrics import Metrics, mean_of_pairs, measure
from fashion_demo.training.sense.traits import read

SCHEDULES = frozendict(
    listwise=Schedule(epochs=7, batch=128, learning_rate=7e-4, weight_decay=0.05),
    triplet=Schedule(epochs=3, batch=48, learning_rate=1e-3, weight_decay=0.05),
)
ADAPTING_SCHEDULE = Schedule(epochs=8, batch=64, learning_rate=1e-4)

_VALID_BLANKS = 8000  # a catalogue's own questions are too few to choose by
_SAMPLES = 6000
_TEXT_DROPOUT = 0.3


@dataclass(frozen=True)
class MatchData:
    """A split's features for the fusion, and the attention that the model's trait reader gave each item."""

    encoded: EncodedSplit
    prior: Tensor

    @classmethod
    def of(cls, model: OutfitModel, encoded: EncodedSplit, for_sense: EncodedSplit) -> MatchData:
        return cls(encoded, fusion_prior(read(model.sense.reader, for_sense.inputs, for_sense.types)[2]))

    def batch(self, rows: Tensor, noise: Tensor | None = None) -> Batch:
        """With `noise`, as a stylist's own photos will be: moved by some of it, and often without words."""
        inputs, described = self.encoded.inputs, torch.rand(len(rows)) > _TEXT_DROPOUT * (noise is not None)
        regions, pooled = inputs.regions[..., -inputs.pooled.shape[1] :][rows], inputs.pooled[rows].float()
        if noise is not None and len(noise):
            pooled += noise[torch.randint(len(noise), rows.shape)] * torch.randn(len(rows), 1)
        dtype = torch.float32 if noise is None else fastest_setup()[1]
        return Batch(regions.to(dtype), pooled, self.encoded.descriptions.some(rows, described), self.prior[rows])


def prepare_match(model: OutfitModel, train: MatchData, noise: Tensor, gaps: Tensor) -> None:
    """For a new fusion. `gaps` are the directions that tell one kind of photo from another."""
    samples = train.batch(torch.randperm(len(train.prior))[:_SAMPLES])
    model.fusion.prepare(samples, torch.cat([noise, gaps * len(noise) ** 0.5]))
    model.calibration.seen.fill_(False)


def fit_match(
    model: OutfitModel, train: MatchData, valid: Sequence[MatchData], noise: Tensor, schedule: Schedule, file: Path
) -> None:
    """Without `valid`, the model keeps its calibration."""
    types = train.encoded.types
    sampler = OutfitSampler(train.encoded.split, types)
    model.calibration.seen.logical_or_(sampler.seen_types(len(TYPES)))

    def outfit_batch(rows: Tensor) -> OutfitBatch:
        items, members = sampler.draw(rows)
        return OutfitBatch(train.batch(items, noise), types[items], members, sampler.counts[items])

    def triplet_batch(rows: Tensor) -> TripletBatch:
        items, members = sampler.draw(rows)
        rarity = sampler.counts[items] ** -0.5
        together = (members.float().T @ members.float()).fill_diagonal_(0) * rarity * rarity[:, None]
        pairs = torch.stack(torch.unravel_index(together.flatten().multinomial(8 * len(items), True), together.shape))
        return TripletBatch(
            train.batch(items, noise), types[items], torch.searchsorted(items, sampler.triplets(items[pairs], items))
        )

    listwise = model.fusion.loss == "listwise"
    loss = (ListwiseLoss if listwise else TripletLoss)(model.fusion, model.spaces).requires_grad_()
    fit(
        loss,
        len(sampler.outfits),
        outfit_batch if listwise else triplet_batch,
        _validator(model, valid),
        schedule,
        file,
    )
    if valid:
        calibrate_match(model, valid)


def calibrate_match(model: OutfitModel, valid: Sequence[MatchData]) -> None:
    embeddings = torch.cat([embed(MatchLoss(model.fusion, model.spaces).eval(), own) for own in valid])
    calibrate(model.calibration, model.spaces, embeddings, torch.cat([own.encoded.types for own in valid]))


@torch.no_grad()
def embed(loss: MatchLoss, data: MatchData) -> Tensor:
    chunks = torch.arange(len(data.prior)).split(128)
    return torch.cat([loss.embed(*on_device((data.batch(rows), data.encoded.types[rows]), loss)) for rows in chunks])


def measure_match(model: OutfitModel, loss: MatchLoss, data: MatchData) -> Metrics:
    """By the match alone."""
    embeddings, types = embed(loss, data), on_device(data.encoded.types, loss)

    def compatibilities(rows: Tensor) -> Tensor:
        cosines = loss.spaces.cosines(embeddings[rows], types[rows], embeddings[rows], types[rows])
        return model.calibration(cosines.cpu(), types[rows].cpu(), types[rows].cpu())[1]

    with torch.no_grad():
        return measure(data.encoded.split, mean_of_pairs(compatibilities))


def _validator(model: OutfitModel, valid: Sequence[MatchData]) -> Callable[[MatchLoss], dict[str, float]]:
    def with_more_questions(data: MatchData) -> MatchData:
        split = data.encoded.split
        blanks, labelled = make_questions(
            split.items, split.outfits, max(1, min(12, _VALID_BLANKS // sum(map(len, split.outfits))))
        )
        split = replace(split, blanks=blanks or split.blanks, labelled=labelled or split.labelled)
        return replace(data, encoded=replace(data.encoded, split=split))

    enlarged = list(map(with_more_questions, valid))

    def validate(loss: MatchLoss) -> dict[str, float]:
        figures = {}
        for number, data in enumerate(enlarged, start=1):
            calibrate(model.calibration, loss.spaces, embed(loss, data), data.encoded.types)
            figures[f"AUC {number}"], figures[f"FITB {number}"], _ = measure_match(model, loss, data)
        return {"mean": fmean(figures.values()), **figures} if figures else {}

    return validate
