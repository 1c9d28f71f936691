"""Training Attr2Style: attribute captions first, then style captions with the encoder's weights kept."""

import copy
from dataclasses import replace
from typing import cast

import torch
from sklearn.metrics import accuracy_score, f1_score
from torch import Tensor, nn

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

GRID = 12  # finer than an outfit's pieces need, because cut and cloth decide a dress's occasion
ATTRIBUTE_SCHEDULE = Schedule(epochs=20, batch=64, learning_rate=4e-3, weight_decay=0.25)
STYLE_SCHEDULE = Schedule(epochs=10, batch=32, learning_rate=3e-3, weight_decay=0.1)

_LABELS = ("occasion", "style", "season")
_PRIOR, _SHADE_PRIOR = 0.4, 1.5  # in logits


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
    train: list[Encoded] = []
    valid: list[Encoded] = []

    def add(dresses: list[Dress]) -> None:
        train.append(encode(backbone, model.garment, part(dresses, "train"), VIEWS))
        valid.append(encode(backbone, model.garment, part(dresses, "valid"), ["plain"]))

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
            add(attributes)
            fit_network(model.attributes, train[-1], valid[-1], first, run / "attribute captions.pt")

        add(styles)
        fit_network(model.transfer, train[-1], valid[-1], second, run / "transfer.pt", model.attributes.encoder)
        fit_network(model.baseline, train[-1], valid[-1], second, run / "baseline.pt")
        for name in _known(styles):
            _fit_labels(model, backbone, name, train, valid)
    return model.eval()


def _known(styles: list[Dress]) -> dict[str, tuple[str, ...]]:
    """The labels that the style data can teach, with their values. A team's own captions teach only looks."""
    train = part(styles, "train")
    names = ("look",) if "caption" in train[0].cells else (*_LABELS, "shade")
    values = {name: tuple(sorted({dress.cells[name] for dress in train if name in dress.cells})) for name in names}
    return {name: found for name, found in values.items() if found}


def _config(
    backbone: Backbone, styles: list[Dress], looks: Looks, attributes: list[Dress] | CaptionModel
) -> CaptionConfig:
    if isinstance(attributes, CaptionModel):
        first, labels = attributes.config.attributes, {name: attributes.config.labels[name] for name in _LABELS}
    else:
        first, labels = NetworkConfig(vocabulary_of(attributes, 6), hidden=256, dropout=0.2), {}
    labels |= _known(styles)
    if missing := [name for name in _LABELS if name not in labels]:
        raise InputError(
            f"The style table has no {missing[0]} labels. Leave out --attributes to keep the bundled ones."
        )
    return CaptionConfig(backbone.config, first, NetworkConfig(vocabulary_of(styles, 2), hidden=160), labels, looks)


def _fit_labels(model: CaptionModel, backbone: Backbone, name: str, train: list[Encoded], valid: list[Encoded]) -> None:
    probe, values = cast(LabelProbe, model.labels[name]), model.config.labels[name]

    def labelled(sets: list[Encoded]) -> tuple[Tensor, ...]:
        dresses = [dress for data in sets for dress in data.dresses * data.views]
        labels = torch.tensor([values.index(d.cells[name]) if d.cells.get(name) in values else -1 for d in dresses])
        overviews, worth = torch.cat([data.overviews() for data in sets]), torch.cat([data.worth() for data in sets])
        return overviews[labels >= 0], labels[labels >= 0], worth[labels >= 0]

    (features, labels, worth), (held, answers, _) = labelled(train), labelled(valid)

    def validate() -> float:
        guesses = probe(held).argmax(dim=1)
        return f1_score(answers, guesses, average="macro") + accuracy_score(answers, guesses) if len(answers) else 0

    # Labels are few, so the probe starts from SigLIP's own idea of each, and carries that to unfamiliar photos.
    probe.standardise.fit(features)
    ideas = backbone.siglip.texts([f"a photo of a {value} dress" for value in values]).float()
    prior = nn.functional.pad(ideas - ideas.mean(dim=0), (0, ideas.shape[1])) * probe.standardise.spread
    sway = (probe.standardise(features) @ prior.T).std().nan_to_num().clamp(min=1e-3)
    prior *= (_SHADE_PRIOR if name == "shade" else _PRIOR) / sway
    fit_label_probe(probe, features, labels, validate, prior=prior, worth=worth)
