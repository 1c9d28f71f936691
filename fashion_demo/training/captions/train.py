"""Training Attr2Style: attribute captions first, then style captions from what the first stage learnt."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import torch
from torch import Tensor

from fashion_demo.captions.captioners.base import Captioner, CaptionerConfig
from fashion_demo.captions.looks import Looks
from fashion_demo.captions.model import CaptionConfig, CaptionModel, label_features
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.heads import LinearProbe, Standardise
from fashion_demo.errors import InputError
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.captions.data import Dress, part, vocabulary_of
from fashion_demo.training.captions.fitting import Captioned, fit_captioner, transfer
from fashion_demo.training.captions.labels import HINTS, fit_label, label_values
from fashion_demo.training.features import as_jpeg, encode
from fashion_demo.training.loop import Schedule, resumable

GRID = 12  # finer than an outfit's items need, because cut and cloth decide a dress's occasion
ATTRIBUTE_SCHEDULE = Schedule(epochs=14, batch=64, learning_rate=4e-3, weight_decay=0.2)
STYLE_SCHEDULE = Schedule(epochs=15, batch=48, learning_rate=4e-3, weight_decay=0.2)
ADAPTING_SCHEDULE = Schedule(epochs=12, batch=16, learning_rate=5e-4)

_RESAVED = 640  # dresses
_HIDDEN, _WIDTH = 224, 192
_DROPOUT = 0.2, 0.3  # in each stage


class EncodedDresses:
    """The `train` and `valid` dresses' features, each photo once."""

    def __init__(self, segmenter: Segmenter, encoder: EncoderConfig, dresses: Sequence[Dress]) -> None:
        self.dresses = [dress for dress in dresses if dress.split != "test"]
        self.row = {image: row for row, image in enumerate(sorted({dress.image for dress in self.dresses}))}
        self.segmenter, self.encoder = segmenter, encoder
        self.inputs = encode(segmenter, encoder, [(image, "all-body") for image in self.row])
        self.features = torch.cat(
            [label_features(self.inputs.rows(slice(n, n + 128))) for n in range(0, len(self.row), 128)]
        )

    def fit_label(self, model: CaptionModel, name: str, start: tuple[LinearProbe, Sequence[str]] | None = None) -> None:
        noise = self._noise() if name == "look" and not start else None  # it costs the other probes accuracy
        features = self.features[[self.row[dress.image] for dress in self.dresses]]
        fit_label(model, name, self.dresses, features, start, noise)

    def _noise(self) -> Tensor:
        """How the features of some `train` dresses move when their photos are saved again."""
        images = sorted({dress.image for dress in part(self.dresses, "train") if "look" in dress.labels})
        images = random.Random(0).sample(images, min(_RESAVED, len(images)))
        again = encode(self.segmenter, self.encoder, [(image, "all-body") for image in images], as_jpeg)
        return label_features(again) - self.features[[self.row[image] for image in images]]

    @torch.no_grad()
    def captioned(self, model: CaptionModel, dresses: Sequence[Dress]) -> tuple[Captioned, Captioned]:
        """`train` and `valid`."""

        def of(split: str) -> Captioned:
            own = [dress for dress in part(dresses, split) if dress.caption]
            rows = torch.tensor([self.row[dress.image] for dress in own])
            return Captioned(own, lambda places: self.inputs.rows(rows[places]), model.hints(self.features[rows]))

        return of("train"), of("valid")

    def standardise(self, captioner: Captioner) -> None:
        standardise = cast(Standardise, captioner.encoder.standardise)
        standardise.fit(self.features[:, : len(standardise.mean)])


def train_captions(
    segmenter: Segmenter,
    encoder: EncoderConfig,
    styles: list[Dress],
    looks: Looks,
    attributes: list[Dress],
    seed: int,
    epochs: int | None,
) -> CaptionModel:
    torch.manual_seed(seed)
    encoder, labels = replace(encoder, grid=GRID), _label_values(part([*styles, *attributes], "train"))
    if missing := [name for name in ("occasion", "style") if name not in labels]:
        raise InputError(
            f"No table has {missing[0]} labels. Add one that has, or leave out --attributes to keep the bundled ones."
        )
    hints = tuple(name for name in HINTS if name in labels)
    first = CaptionerConfig(
        "guided",
        vocabulary_of(attributes, 6),
        _HIDDEN,
        _WIDTH,
        _DROPOUT[0],
        hints=sum(len(labels[name]) for name in hints),
    )
    second = replace(first, vocabulary=vocabulary_of(styles, 4), dropout=_DROPOUT[1], looks=len(looks))
    model = CaptionModel(CaptionConfig(encoder, encoder, first, second, labels | {"look": tuple(looks)}, hints, looks))

    encoded = EncodedDresses(segmenter, encoder, [*attributes, *styles])
    for name in model.labels:
        encoded.fit_label(model, name)
    schedules = ATTRIBUTE_SCHEDULE.adjusted(seed, epochs), STYLE_SCHEDULE.adjusted(seed, epochs)
    with (
        resumable(first, attributes, schedules[0]) as early,
        resumable(model.config, styles, attributes, schedules) as run,
    ):
        encoded.standardise(model.attributes)
        fit_captioner(
            model.attributes, *encoded.captioned(model, attributes), looks, schedules[0], early / "attributes.pt"
        )
        _fit_styles(model, encoded, styles, schedules[1], run)
    return model.eval().requires_grad_(False)


def train_styles(
    segmenter: Segmenter, start: CaptionModel, styles: list[Dress], looks: Looks, seed: int, epochs: int | None
) -> CaptionModel:
    """The second stage alone, from a trained model's attribute captioner. Given labels, it fits new probes too."""
    torch.manual_seed(seed)
    old, schedule = start.config, STYLE_SCHEDULE.adjusted(seed, epochs)
    labels, hints = old.labels, old.hints or tuple(name for name in old.labels if name == "shade")
    fresh = _label_values(part(styles, "train"))
    if {"occasion", "style"} <= set(fresh) and not old.attributes.hints:  # else the attribute captioner needs the old
        labels, hints = fresh, tuple(name for name in HINTS if name in fresh)
    size = sum(len(labels[name]) for name in hints)
    second = replace(
        old.styles, vocabulary=vocabulary_of(styles, 4), hidden=old.attributes.hidden, hints=size, looks=len(looks)
    )
    model = CaptionModel(replace(old, styles=second, labels=labels | {"look": tuple(looks)}, hints=hints, looks=looks))
    model.attributes = copy.deepcopy(start.attributes)

    encoded = EncodedDresses(segmenter, old.encoder, styles)
    for name in list(model.labels):
        if labels is fresh or name == "look":
            encoded.fit_label(model, name)
        else:
            model.labels[name] = copy.deepcopy(start.labels[name])
    with resumable(start.revision, styles, schedule) as run:
        _fit_styles(model, encoded, styles, schedule, run)
    return model.eval().requires_grad_(False)


def _label_values(dresses: Sequence[Dress]) -> dict[str, tuple[str, ...]]:
    return {name: values for name in ("occasion", "style", *HINTS) if (values := label_values(dresses, name))}


def _fit_styles(
    model: CaptionModel, encoded: EncodedDresses, styles: list[Dress], schedule: Schedule, run: Path
) -> None:
    """The two differ only in where their weights start."""
    encoded.standardise(model.baseline)
    transfer(model.attributes, model.transfer, decoder=True)
    for name, captioner in (("transfer", model.transfer), ("baseline", model.baseline)):
        fit_captioner(captioner, *encoded.captioned(model, styles), model.config.looks, schedule, run / f"{name}.pt")


def adapt_captions(
    segmenter: Segmenter, start: CaptionModel, styles: list[Dress], looks: Looks, seed: int, epochs: int | None
) -> CaptionModel:
    """Move a trained model's style captioners towards a team's own captions, with their new words and looks."""
    torch.manual_seed(seed)
    old = start.config
    looks = old.looks | {
        look: tuple(dict.fromkeys((*old.looks.get(look, ()), *words))) for look, words in looks.items()
    }
    vocabulary = tuple(dict.fromkeys((*old.styles.vocabulary, *vocabulary_of(styles, 2))))
    second = replace(old.styles, vocabulary=vocabulary, looks=len(looks))
    model = CaptionModel(replace(old, styles=second, labels=old.labels | {"look": tuple(looks)}, looks=looks))
    model.attributes = copy.deepcopy(start.attributes)
    model.labels.update({name: copy.deepcopy(probe) for name, probe in start.labels.items() if name != "look"})

    encoded, schedule = EncodedDresses(segmenter, old.encoder, styles), ADAPTING_SCHEDULE.adjusted(seed, epochs)
    known = cast(LinearProbe, start.labels["look"]), old.labels["look"]
    encoded.fit_label(model, "look", known)
    with resumable(start.revision, styles, schedule) as run:
        for name in ("transfer", "baseline"):
            transfer(getattr(start, name), captioner := getattr(model, name), decoder=True)
            fit_captioner(captioner, *encoded.captioned(model, styles), looks, schedule, run / f"{name}.pt")
    return model.eval().requires_grad_(False)
