"""Training the segmenter: its decoder, and then its recogniser."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor
from torch.utils.data import default_collate

from fashion_demo.encoders.config import SIGLIP, EncoderConfig
from fashion_demo.errors import InputError
from fashion_demo.segmenter.model import SegmenterConfig, SegmenterModel
from fashion_demo.segmenter.recogniser import Recogniser
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.segmenter.views import ViewConfig
from fashion_demo.training.loop import Schedule, accelerator, fit, is_finished, load_best, on_device, resumable
from fashion_demo.training.progress import training_cache
from fashion_demo.training.segmenter.data import Example, balanced
from fashion_demo.training.segmenter.dataset import Sample, Sources, make_samples
from fashion_demo.training.segmenter.loss import SegmentationLoss
from fashion_demo.training.segmenter.recogniser import PROMPTS, fit_recogniser

SCHEDULE = Schedule(epochs=5, batch=12, learning_rate=2e-3, weight_decay=0.05)

_VALID_SHARE = 0.2
_OF_A_TYPE = frozendict(train=200, valid=20)  # for the recogniser
_WORN = 80


def train_segmenter(examples: Sequence[Example], encoder: EncoderConfig, schedule: Schedule) -> SegmenterModel:
    torch.manual_seed(schedule.seed)
    model = SegmenterModel(SegmenterConfig(encoder, SIGLIP, ViewConfig(), PROMPTS))
    train, valid = ([example for example in examples if example.split == split] for split in ("train", "valid"))
    with resumable(model.config.encoder, model.config.views, examples, schedule) as run:
        if not is_finished(progress := run / "decoder.pt", schedule):
            _fit_decoder(model, Sources(train), Sources(valid), schedule, progress)
        load_best(SegmentationLoss(model.decoder), progress)
        # Rounded as it will be saved, so that its masks can be reused.
        return train_recogniser(model.eval().requires_grad_(False).half().float(), examples)


def train_recogniser(model: SegmenterModel, examples: Sequence[Example]) -> SegmenterModel:
    """Give the model a new one for its own decoder, in place."""
    model.config = replace(model.config, recogniser_encoder=SIGLIP, prompts=PROMPTS)
    model.recogniser = Recogniser(SIGLIP.channels, PROMPTS).requires_grad_(False)
    train, valid = (
        _for_the_recogniser([example for example in examples if example.split == split], most)
        for split, most in _OF_A_TYPE.items()
    )
    fit_recogniser(Segmenter(model, training_cache()), train, valid)
    return model


def _for_the_recogniser(examples: Sequence[Example], most: int) -> list[Example]:
    single = balanced([example for example in examples if not example.worn], most)
    return [*single, *[example for example in examples if example.worn][:_WORN]]


def _fit_decoder(model: SegmenterModel, seen: Sources, held: Sources, schedule: Schedule, progress: Path) -> None:
    if not seen.phone and not seen.studio:
        raise InputError(
            "A segmenter needs a catalogue too, with masks or on a plain backdrop, to make flat-lays from."
        )
    encoder, views, name = model.config.encoder, model.config.views, progress.parent.name
    train = make_samples(seen, encoder, views, training_cache(), f"{name} train")
    valid = make_samples(held, encoder, views, training_cache(), f"{name} valid", _VALID_SHARE)
    groups = [group for group in train.values() for _ in group]

    def batch(rows: Tensor) -> Sample:
        """As many samples as `rows`, all at the first one's grid."""
        group = groups[rows[0]]
        return default_collate([group[n] for n in torch.randint(len(group), rows.shape)])

    def validate(loss: SegmentationLoss) -> dict[str, float]:
        batches = [group[n : n + 16] for group in valid.values() for n in range(0, len(group), 16)]
        torch.manual_seed(0)
        total = 0.0
        for own in batches:
            inputs = on_device(default_collate(own), loss)
            with accelerator().autocast():
                total += len(own) * float(loss(inputs))
        return {"negative loss": -total / max(1, sum(map(len, batches)))}

    fit(SegmentationLoss(model.decoder), len(groups), batch, validate, schedule, progress)
