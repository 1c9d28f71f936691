"""The caption checkpoint: an attribute captioner, the two style captioners, and the probes beside them."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.captions.captioners import CAPTIONERS
from fashion_demo.captions.captioners.base import CaptionerConfig
from fashion_demo.captions.captioners.guided import overview
from fashion_demo.captions.looks import Looks
from fashion_demo.checkpoints import Checkpoint, Weights
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.features import Inputs
from fashion_demo.encoders.heads import LinearProbe, mask_prior, pool
from fashion_demo.paths import CHECKPOINTS
lazy from fashion_demo.captions import migration

_LEVELS = 5  # of each of red, green and blue, in the histogram of a dress's colours
HISTOGRAM = _LEVELS**3


@dataclass(frozen=True)
class CaptionConfig:
    encoder: EncoderConfig  # the captioners'
    label_encoder: EncoderConfig
    attributes: CaptionerConfig
    styles: CaptionerConfig
    labels: dict[str, tuple[str, ...]]  # each probe's values: occasion, style, look, and those in `hints`
    hints: tuple[str, ...]  # the labels that the captioners are told
    looks: Looks


class CaptionModel(Checkpoint):
    kind = "caption"
    config_type = CaptionConfig
    in_eight_bits = ("encoder.summarise.1.weight", "encoder.project.weight", "lstm.weight_ih", "lstm.weight_hh")
    config: CaptionConfig

    def __init__(self, config: CaptionConfig) -> None:
        super().__init__(config)
        if unknown := {config.attributes.name, config.styles.name} - set(CAPTIONERS):
            raise ValueError(f"its captioner, “{min(unknown)}”, is unknown; upgrade Fashion Demo")
        self.attributes = CAPTIONERS[config.attributes.name](config.attributes, config.encoder)
        self.transfer = CAPTIONERS[config.styles.name](config.styles, config.encoder)
        self.baseline = CAPTIONERS[config.styles.name](config.styles, config.encoder)
        size = 2 * config.label_encoder.channels + HISTOGRAM
        self.labels = nn.ModuleDict({name: LinearProbe(size, len(values)) for name, values in config.labels.items()})

    def chances(self, features: Tensor) -> dict[str, Tensor]:
        """Of each label's values, from `label_features`."""
        return {name: probe(features).softmax(dim=1) for name, probe in self.labels.items()}

    def hints(self, features: Tensor) -> Tensor:
        return torch.cat(
            [features[:, :0], *(self.labels[name](features).softmax(dim=1) for name in self.config.hints)], dim=1
        )

    @classmethod
    def upgrade(cls, settings: dict[str, Any], weights: Weights) -> tuple[CaptionConfig, Weights]:
        return migration.from_format_1(settings, weights, lambda: cls.load(CHECKPOINTS / "captions"))


def label_features(inputs: Inputs) -> Tensor:
    """The encoder's overview of the dress, and a soft histogram of its colours."""
    nearness = functional.relu(1 - ((_LEVELS - 1) * inputs.colours.float()[..., None] - torch.arange(_LEVELS)).abs())
    bins = torch.einsum("pri,prj,prk->prijk", *nearness.unbind(2)).flatten(2)
    histogram = pool(mask_prior(inputs.coverage, 2).softmax(dim=1), bins)
    return torch.cat([overview(inputs), (histogram + 1e-2).sqrt()], dim=1)
