"""Training Attr2Style: attribute captions first, then style captions with the encoder's weights kept."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import torch
from sklearn.metrics import accuracy_score, f1_score
from torch import Tensor

from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.probes import LabelProbe
from fashion_demo.captions.model import CaptionConfig, CaptionModel
from fashion_demo.captions.network import NetworkConfig
from fashion_demo.errors import InputError
from fashion_demo.training.caption_data import Dress, Looks, part, vocabulary_of
from fashion_demo.training.caption_fitting import VIEWS, Encoded, encode, fit_network
from fashion_demo.training.features import encode_photos
from fashion_demo.training.loop import Schedule, resumable
from fashion_demo.training.probes import fit_garment_probe, fit_label_probe

ATTRIBUTE_SCHEDULE = Schedule(epochs=12, batch=64, learning_rate=3e-3, weight_decay=0.1)
STYLE_SCHEDULE = Schedule(epochs=12, batch=32, learning_rate=3e-3, weight_decay=0.1)

_LABELS = ("occasion", "style", "season")


def train_captions(
    backbone: Backbone,
    styles: list[Dress],
    looks: Looks,
    attributes: list[Dress] | CaptionModel,
    seed: int = 0,
    epochs: int | None = None,
) -> CaptionModel:
    """`attributes` is the first stage's data, or a model whose first stage and labels to keep."""
    torch.manual_seed(seed)
    model = CaptionModel(_config(backbone, styles, looks, attributes))
    first, second = (
        replace(schedule, seed=seed, epochs=epochs or schedule.epochs)
        for schedule in (ATTRIBUTE_SCHEDULE, STYLE_SCHEDULE)
    )
    source = attributes.config if isinstance(attributes, CaptionModel) else attributes
    with resumable(model.config, styles, source, first, second) as run:
        if isinstance(attributes, CaptionModel):
            model.garment, model.attributes = copy.deepcopy((attributes.garment, attributes.attributes))
            model.labels.update(
                {name: copy.deepcopy(attributes.labels[name]) for name in _LABELS if name not in _known(styles)}
            )
        else:
            photos = [encode_photos(backbone, [d.image for d in part(styles, s)], VIEWS) for s in ("train", "valid")]
            fit_garment_probe(model.garment, photos[0], photos[1], run)
            train = encode(backbone, model.garment, part(attributes, "train"), VIEWS)
            valid = encode(backbone, model.garment, part(attributes, "valid"), ["plain"])
            fit_network(model.attributes, train, valid, first, run / "attribute captions.pt")

        train = encode(backbone, model.garment, part(styles, "train"), VIEWS)
        valid = encode(backbone, model.garment, part(styles, "valid"), ["plain"])
        fit_network(model.transfer, train, valid, second, run / "transfer.pt", model.attributes.encoder)
        fit_network(model.baseline, train, valid, second, run / "baseline.pt")
        for name in _known(styles):
            _fit_labels(cast(LabelProbe, model.labels[name]), name, model.config.labels[name], train, valid)
    return model.eval()


def _known(styles: list[Dress]) -> dict[str, tuple[str, ...]]:
    """The labels that the style data can teach, with their values. A team's own captions teach only looks."""
    train = part(styles, "train")
    names = ("look",) if "caption" in train[0].cells else _LABELS
    values = {name: tuple(sorted({dress.cells[name] for dress in train if name in dress.cells})) for name in names}
    return {name: found for name, found in values.items() if found}


def _config(
    backbone: Backbone, styles: list[Dress], looks: Looks, attributes: list[Dress] | CaptionModel
) -> CaptionConfig:
    if isinstance(attributes, CaptionModel):
        first, labels = (attributes.config.attributes, {name: attributes.config.labels[name] for name in _LABELS})
    else:
        first, labels = NetworkConfig(vocabulary_of(attributes, 6), hidden=256), {}
    labels |= _known(styles)
    if missing := [name for name in _LABELS if name not in labels]:
        raise InputError(
            f"The style table has no {missing[0]} labels. Leave out --attributes to keep the bundled ones."
        )
    return CaptionConfig(backbone.config, first, NetworkConfig(vocabulary_of(styles, 2), hidden=160), labels, looks)


def _fit_labels(probe: LabelProbe, name: str, values: Sequence[str], train: Encoded, valid: Encoded) -> None:
    def labelled(data: Encoded) -> tuple[Tensor, Tensor]:
        known = [values.index(d.cells[name]) if d.cells.get(name) in values else -1 for d in data.dresses]
        labels = torch.tensor(known).repeat(len(data.photos) // len(known))
        return data.overviews()[labels >= 0], labels[labels >= 0]

    features, labels = labelled(valid)

    def validate() -> float:
        guesses = probe(features).argmax(dim=1)
        return float(f1_score(labels, guesses, average="macro") + accuracy_score(labels, guesses)) if len(labels) else 0

    fit_label_probe(probe, *labelled(train), validate)
