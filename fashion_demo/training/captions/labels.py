"""Fitting the caption model's probes: a dress's look, occasion and style, and the hints that its captioners get."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

import torch
from sklearn.metrics import accuracy_score, f1_score
from torch import Tensor, nn

from fashion_demo.captions.model import CaptionModel
from fashion_demo.encoders.factory import frozen_encoder
from fashion_demo.encoders.heads import LinearProbe
from fashion_demo.training.captions.data import Dress
from fashion_demo.training.probes import fit_probe

HINTS = ("colour", "pattern", "length", "sleeves", "neckline")

_FEWEST = 15  # dresses with a hint's value
_PRIOR = 0.5  # in logits


def label_values(dresses: Sequence[Dress], name: str) -> tuple[str, ...]:
    counts = Counter({dress.image: dress.labels[name] for dress in dresses if name in dress.labels}.values())
    return tuple(sorted(value for value, count in counts.items() if name not in HINTS or count >= _FEWEST))


def fit_label(
    model: CaptionModel,
    name: str,
    dresses: Sequence[Dress],
    features: Tensor,
    start: tuple[LinearProbe, Sequence[str]] | None = None,
    noise: Tensor | None = None,
) -> None:
    """`features` has a row for each dress. `start` is a trained probe to stay near, with its values."""
    probe, values = cast(LinearProbe, model.labels[name]), model.config.labels[name]

    def labelled(split: str) -> tuple[Tensor, Tensor]:
        rows = {d.image: n for n, d in enumerate(dresses) if d.split == split and d.labels.get(name) in values}.values()
        return features[list(rows)], torch.tensor(
            [values.index(dresses[n].labels[name]) for n in rows], dtype=torch.long
        )

    (seen, labels), (held, answers) = labelled("train"), labelled("valid")
    if start:
        probe.standardise.load_state_dict(start[0].standardise.state_dict())
    else:
        probe.standardise.fit(seen)
    # Labels are few, so the probe starts from SigLIP's own idea of each, and carries that to unfamiliar photos.
    ideas = (
        frozen_encoder(model.config.label_encoder).texts([f"a photo of a {value} dress" for value in values]).float()
    )
    prior = (
        nn.functional.pad(ideas - ideas.mean(dim=0), (0, features.shape[1] - ideas.shape[1])) * probe.standardise.spread
    )
    prior *= _PRIOR / (probe.standardise(features) @ prior.T).std().nan_to_num().clamp(min=1e-3)
    bias = torch.zeros(len(values))
    for row, value in enumerate(start[1] if start else ()):
        assert start
        prior[values.index(value)], bias[values.index(value)] = start[0].linear.weight[row], start[0].linear.bias[row]

    def validate() -> float:
        if not len(answers):
            return 0
        logits = probe(held) + bias
        if name == "occasion":
            return f1_score(answers, logits.argmax(dim=1), average="macro") + accuracy_score(
                answers, logits.argmax(dim=1)
            )
        return -float(nn.functional.cross_entropy(logits, answers))

    if len(labels):
        penalties = (30.0,) if start and len(labels) < 100 else (1.0, 0.4, 0.15, 0.06, 0.02)
        counts = labels.bincount(minlength=len(values))
        # Looks count as often as `valid` has them, however the training captions were gathered.
        weights = (
            (answers.bincount(minlength=len(values)) + 8) / counts
            if name == "look"
            else counts ** (-0.25 if name in HINTS else -0.5)
        )
        fit_probe(
            probe, seen, labels, validate, bias, penalties, prior, weights[labels], hold_bias=bool(start), noise=noise
        )
    else:
        probe.requires_grad_(False).linear.weight.copy_(prior)
        probe.linear.bias.zero_()
    probe.linear.bias.add_(bias)
