"""Training Attr2Style: attribute captions first, then style captions with the encoder's weights kept."""

import copy
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from sklearn.metrics import accuracy_score, f1_score
from torch import Tensor

from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.probes import GarmentProbe, LabelProbe
from fashion_demo.captions.model import CaptionConfig, CaptionModel
from fashion_demo.captions.network import Encoder, Network, NetworkConfig, overview
from fashion_demo.captions.vocabulary import build_vocabulary, tokenise
from fashion_demo.errors import InputError
from fashion_demo.training.caption_data import Dress, Looks, part
from fashion_demo.training.caption_loss import Batch, CaptionLoss, make_targets, select
from fashion_demo.training.features import Photos, encode_photos
from fashion_demo.training.loop import Schedule, fit, resumable
from fashion_demo.training.probes import fit_garment_probe, fit_label_probe, garment_logits

ATTRIBUTE_SCHEDULE = Schedule(epochs=12, batch=64, learning_rate=3e-3, weight_decay=0.1)
STYLE_SCHEDULE = Schedule(epochs=12, batch=32, learning_rate=3e-3, weight_decay=0.1)

_VIEWS = ("plain", "snapshot")
_SNAPSHOT_SHARE = 0.3
_LABELS = ("occasion", "style", "season")


@dataclass(frozen=True)
class Encoded:
    dresses: list[Dress]
    photos: Photos  # every dress in one view, then every dress in the next
    garment: Tensor  # the garment probe's logits

    def overviews(self) -> Tensor:
        chunks = zip(self.photos.regions.split(256), self.photos.pooled.split(256), self.garment.split(256), strict=True)
        return torch.cat([overview(*chunk) for chunk in chunks])


def encode(backbone: Backbone, probe: GarmentProbe, dresses: list[Dress], views: Sequence[str]) -> Encoded:
    photos = encode_photos(backbone, [dress.image for dress in dresses], views)
    return Encoded(dresses, photos, garment_logits(probe, photos))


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
            model.labels.update({name: copy.deepcopy(attributes.labels[name]) for name in _LABELS if name not in _known(styles)})
        else:
            photos = [encode_photos(backbone, [d.image for d in part(styles, s)], _VIEWS) for s in ("train", "valid")]
            fit_garment_probe(model.garment, photos[0], photos[1], run)
            train = encode(backbone, model.garment, part(attributes, "train"), _VIEWS)
            valid = encode(backbone, model.garment, part(attributes, "valid"), ["plain"])
            fit_network(model.attributes, train, valid, first, run / "attribute captions.pt")

        train = encode(backbone, model.garment, part(styles, "train"), _VIEWS)
        valid = encode(backbone, model.garment, part(styles, "valid"), ["plain"])
        fit_network(model.transfer, train, valid, second, run / "transfer.pt", model.attributes.encoder)
        fit_network(model.baseline, train, valid, second, run / "baseline.pt")
        for name in _known(styles):
            _fit_labels(model.labels[name], name, model.config.labels[name], train, valid)
    return model.eval()


def fit_network(
    network: Network,
    train: Encoded,
    valid: Encoded,
    schedule: Schedule,
    progress_file: Path,
    taught: Encoder | None = None,
    share: float = 1.0,
) -> None:
    """Train on a random `share` of the dresses, starting from the weights of `taught` if it is given."""
    if taught is None:
        network.encoder.standardise.fit(train.overviews())
    else:
        network.encoder.load_state_dict(taught.state_dict())
    captioned = [index for index, dress in enumerate(train.dresses) if dress.captions]
    chosen = torch.tensor(random.Random(schedule.seed).sample(captioned, max(1, round(share * len(captioned)))))
    wordings = len(train.dresses[captioned[0]].captions)
    targets = make_targets([text for index in chosen for text in train.dresses[index].captions], network.vocabulary)
    tags = _tags([train.dresses[index] for index in chosen])

    def batch(rows: Tensor) -> Batch:
        photos = chosen[rows] + len(train.dresses) * (torch.rand(len(rows)) < _SNAPSHOT_SHARE)
        captions = select(targets, wordings * rows + torch.randint(wordings, rows.shape))
        seen = train.photos[photos]
        return Batch(seen.regions, seen.pooled, train.garment[photos], captions, tags[rows])

    held = torch.tensor([index for index, dress in enumerate(valid.dresses) if dress.captions])
    answers = make_targets([valid.dresses[index].captions[0] for index in held], network.vocabulary)
    test = Batch(valid.photos.regions[held], valid.photos.pooled[held], valid.garment[held], answers, tags[:0])
    loss = CaptionLoss(network, network.encoder.project.out_features, tags.shape[1])
    fit(loss, len(chosen), batch, lambda loss: {"log-likelihood": -float(loss(test))}, schedule, progress_file)


def _tags(dresses: Sequence[Dress]) -> Tensor:
    """Each dress's colour and pattern, and the words of its caption, for the encoder to learn to see."""
    tags = [
        {*tokenise(dress.captions[0])}
        | {f"{column}: {word}" for column in ("colour", "pattern") for word in dress.cells.get(column, "").split()}
        for dress in dresses
    ]
    common = sorted(tag for tag, count in Counter(tag for own in tags for tag in own).items() if count >= 15)
    return torch.tensor([[float(tag in own) for tag in common] for own in tags])


def _known(styles: list[Dress]) -> dict[str, tuple[str, ...]]:
    """The labels that the style data can teach, with their values. A team's own captions teach only looks."""
    train = part(styles, "train")
    names = ("look",) if "caption" in train[0].cells else _LABELS
    values = {name: tuple(sorted({dress.cells[name] for dress in train if name in dress.cells})) for name in names}
    return {name: found for name, found in values.items() if found}


def _config(
    backbone: Backbone, styles: list[Dress], looks: Looks, attributes: list[Dress] | CaptionModel
) -> CaptionConfig:
    def vocabulary(dresses: list[Dress], min_count: int) -> tuple[str, ...]:
        texts = [text for dress in part(dresses, "train") for text in dress.captions]
        return build_vocabulary(texts, min(min_count, 1 + len(texts) // 500))

    if isinstance(attributes, CaptionModel):
        first, labels = attributes.config.attributes, {name: attributes.config.labels[name] for name in _LABELS}
    else:
        first, labels = NetworkConfig(vocabulary(attributes, 6), hidden=320), {}
    labels |= _known(styles)
    if missing := [name for name in _LABELS if name not in labels]:
        raise InputError(f"The style table has no {missing[0]} labels. Leave out --attributes to keep the bundled ones.")
    return CaptionConfig(backbone.config, first, NetworkConfig(vocabulary(styles, 2), hidden=192), labels, looks)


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
