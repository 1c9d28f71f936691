"""Training an outfit model on the frozen backbone's features."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from fashion_demo.backbone.features import Backbone
from fashion_demo.catalog import read_catalog
from fashion_demo.outfits.calibration import Calibration
from fashion_demo.outfits.fusion import FusionConfig
from fashion_demo.outfits.model import OutfitConfig, OutfitModel
from fashion_demo.outfits.spaces import cosines
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.loop import Schedule, fit, on_device, resumable
from fashion_demo.training.outfit_batches import Wearings
from fashion_demo.training.outfit_calibration import calibrate
from fashion_demo.training.outfit_data import Split, make_questions
from fashion_demo.training.outfit_features import EncodedSplit, encode_split
from fashion_demo.training.outfit_losses import ListwiseLoss, OutfitBatch, OutfitLoss, TripletBatch, TripletLoss
from fashion_demo.training.outfit_metrics import Exam, Marks, seen_types
from fashion_demo.training.probes import SIGHTS, fit_garment_probe, fit_recogniser

GUIDED_SCHEDULE = Schedule(epochs=6, batch=128, learning_rate=7e-4, weight_decay=0.05)
TRIPLET_SCHEDULE = Schedule(epochs=3, batch=48, learning_rate=1e-3, weight_decay=0.05)
ADAPTING_SCHEDULE = Schedule(epochs=8, batch=64, learning_rate=1e-4)

_VALID_BLANKS = 20_000  # a catalogue's own questions are too few to choose by
_SAMPLES = 6000


def train_outfits(
    backbone: Backbone,
    train: EncodedSplit,
    valid: EncodedSplit,
    fusion: str = "guided",
    seed: int = 0,
    epochs: int | None = None,
    probes_from: OutfitModel | None = None,
) -> OutfitModel:
    torch.manual_seed(seed)
    guided, channels = fusion == "guided", backbone.config.channels
    settings = FusionConfig(fusion, channels, channels, size=768 if guided else 128, dropout=0.6 if guided else 0.2)
    model = OutfitModel(OutfitConfig(backbone.config, settings, 256 if guided else 128, SIGHTS))
    schedule = GUIDED_SCHEDULE if guided else TRIPLET_SCHEDULE
    schedule = replace(schedule, seed=seed, epochs=epochs or schedule.epochs)

    with resumable(model.config, train.split, valid.split, schedule) as run:
        if probes_from is None:
            fit_garment_probe(model.garment, train.photos, valid.photos, run)
            fit_recogniser(model.recogniser, backbone, train.photos, train.types, valid.photos, valid.types)
        else:
            model.garment, model.recogniser = probes_from.garment, probes_from.recogniser
        train.find_garments(model.garment)
        valid.find_garments(model.garment)
        torch.manual_seed(seed)
        model.fusion.prepare(train.augmented(torch.randperm(len(train.types))[:_SAMPLES]))
        model.calibration.seen.fill_(False)
        _fit_fusion(model, train, valid, schedule, run / f"{fusion}.pt")
    _fit_shoots(model, backbone, train, valid)
    return model.eval().requires_grad_(False)


def adapt_outfits(
    model: OutfitModel, train: EncodedSplit, valid: EncodedSplit | None, seed: int = 0, epochs: int | None = None
) -> OutfitModel:
    """Move a trained model a little towards a few outfits. Without `valid` it keeps its calibration."""
    schedule = replace(ADAPTING_SCHEDULE, seed=seed, epochs=epochs or ADAPTING_SCHEDULE.epochs)
    for data in filter(None, (train, valid)):
        data.find_garments(model.garment)
    with resumable(model.revision, train.split, schedule) as run:
        _fit_fusion(model.requires_grad_(True), train, valid, schedule, run / f"{model.config.fusion.name}.pt")
    return model.eval().requires_grad_(False)


def _fit_fusion(
    model: OutfitModel, train: EncodedSplit, valid: EncodedSplit | None, schedule: Schedule, file: Path
) -> None:
    wearings = Wearings(train.split, train.types)
    model.calibration.seen.logical_or_(seen_types(wearings.pairs, train.types, len(TYPES)))

    def outfit_batch(rows: Tensor) -> OutfitBatch:
        pieces, members = wearings.draw(rows)
        return OutfitBatch(train.augmented(pieces), train.types[pieces], members, wearings.counts[pieces])

    def triplet_batch(rows: Tensor) -> TripletBatch:
        pieces, members = wearings.draw(rows)
        rarity = wearings.counts[pieces] ** -0.5
        together = (members.float().T @ members.float()).fill_diagonal_(0) * rarity * rarity[:, None]
        pairs = torch.stack(torch.unravel_index(together.flatten().multinomial(8 * len(pieces), True), together.shape))
        triplets = torch.searchsorted(pieces, wearings.triplets(pieces[pairs], pieces))
        return TripletBatch(train.augmented(pieces), train.types[pieces], triplets)

    guided = model.config.fusion.name == "guided"
    loss = (ListwiseLoss if guided else TripletLoss)(model.fusion, model.spaces)
    validate = _validator(model.calibration, valid) if valid else lambda _: {}
    fit(loss, len(train.split.outfits), outfit_batch if guided else triplet_batch, validate, schedule, file)
    if valid:
        calibrate(model.calibration, place(loss, valid), valid)


def _fit_shoots(model: OutfitModel, backbone: Backbone, train: EncodedSplit, valid: EncodedSplit) -> None:
    """As strong as makes random pairs of the starter wardrobe's drawings match no better than random photos."""
    model.shoots.fit(train.photos.pooled, valid.photos.pooled[: len(valid.types)])
    drawings = encode_split(backbone, Split([*read_catalog(STARTER_WARDROBE).pieces.values()], [], [], []), ["plain"])
    drawings.find_garments(model.garment)
    types, placed = drawings.types, place(OutfitLoss(model.fusion, model.spaces), drawings)
    first, second = (types[:, None] < types).nonzero().T
    excess = cosines(placed, types, first, second) - model.calibration.usual[types[first], types[second]]
    shoots = model.shoots(drawings.photos.pooled)
    shared = (shoots[first] * shoots[second]).sum(dim=1).mean()
    model.shoots.strength.copy_((excess.mean() / shared.clamp(min=0.05)).clamp(0, 1))


def _validator(calibration: Calibration, valid: EncodedSplit) -> Callable[[OutfitLoss], dict[str, float]]:
    split = valid.split
    rounds = max(1, min(12, _VALID_BLANKS // sum(map(len, split.outfits))))
    blanks, verdicts = make_questions(split.pieces, split.outfits, rounds)
    exam = Exam(replace(split, blanks=blanks or split.blanks, verdicts=verdicts or split.verdicts))

    def validate(loss: OutfitLoss) -> dict[str, float]:
        plain, varied = place(loss, valid), place(loss, valid, varied=True)
        calibrate(calibration, plain, valid)
        auc, fitb, _ = mark(exam, calibration, plain, valid.types)
        elsewhere = mark(exam, calibration, varied, valid.types).fitb
        return {"mean": (auc + fitb + elsewhere) / 3, "AUC": auc, "FITB": fitb, "FITB on other backdrops": elsewhere}

    return validate


@torch.no_grad()
def place(loss: OutfitLoss, data: EncodedSplit, varied: bool = False, described: bool = True) -> Tensor:
    chunks = torch.arange(len(data.types)).split(128)
    inputs = (on_device((data.pieces(rows, varied, described), data.types[rows]), loss) for rows in chunks)
    return torch.cat([loss.place(*batch).cpu() for batch in inputs])


def mark(exam: Exam, calibration: Calibration, placed: Tensor, types: Tensor) -> Marks:
    slope, offset = (torch.from_numpy(table).float() for table in calibration.scale()[:2])
    return exam.mark(lambda a, b: slope[types[a], types[b]] * cosines(placed, types, a, b) + offset[types[a], types[b]])
