"""Caption checkpoints of format 1. They keep their captioners and probes, and cannot be asked for a look."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
from torch.nn import functional

from fashion_demo.captions.captioners.base import CaptionerConfig
from fashion_demo.captions.model import HISTOGRAM, CaptionConfig, CaptionModel
from fashion_demo.checkpoints import Weights
from fashion_demo.encoders import migration

_CAPTIONERS = ("attributes", "transfer", "baseline")
_PAPER_LOOKS = frozendict(
    party=("party", "parties", "gala", "galas", "black-tie"),
    cocktail=("cocktail", "cocktails"),
    feminine=("feminine", "romantic"),
    summer=("summer", "sunny"),
    winter=("winter", "chilly"),
)


def from_format_1(
    settings: dict[str, Any], weights: Weights, bundled: Callable[[], CaptionModel]
) -> tuple[CaptionConfig, Weights]:
    weights = migration.renamed(weights, {f"{name}.decoder.": f"{name}." for name in _CAPTIONERS})
    if settings["kind"] == "caption":
        config, weights = _of_the_default(settings, weights)
    else:
        config, weights = _of_the_paper_preset(settings, weights, bundled())
    width = config.styles.width
    for name in _CAPTIONERS:  # the inputs that format 1 lacked, as zeros
        weights |= {f"{name}.hint": torch.zeros(0, width), f"{name}.look.weight": torch.zeros(1, width)}
        weights[f"{name}.remind.weight"] = torch.zeros(width, width)
        words, half = weights[f"{name}.embed.weight"].shape
        weights |= {f"{name}.review.weight": torch.zeros(width, half), f"{name}.again": torch.zeros(words)}
    return config, weights


def _of_the_default(settings: dict[str, Any], weights: Weights) -> tuple[CaptionConfig, Weights]:
    encoder = replace(migration.siglip_config(settings["backbone"]), registers=False)
    attributes, styles = (
        CaptionerConfig(
            "guided", tuple(own["vocabulary"]), own["hidden"], own["width"], own["dropout"], encoder.channels
        )
        for own in (settings["attributes"], settings["styles"])
    )
    labels = {
        name: tuple(settings["labels"][name]) for name in ("occasion", "style", "shade") if name in settings["labels"]
    }
    kept = {name: value for name, value in weights.items() if not name.startswith(("garment.", "labels."))}
    for name in labels:
        kept[f"labels.{name}.linear.bias"] = weights[f"labels.{name}.linear.bias"]
        for part, filler in (("linear.weight", 0), ("standardise.mean", 0), ("standardise.spread", 1)):
            kept[f"labels.{name}.{part}"] = functional.pad(
                weights[f"labels.{name}.{part}"], (0, HISTOGRAM), value=filler
            )
    looks = {look: tuple(words) for look, words in settings["looks"].items()}
    return CaptionConfig(encoder, encoder, attributes, styles, labels, (), looks), kept


def _of_the_paper_preset(
    settings: dict[str, Any], weights: Weights, bundled: CaptionModel
) -> tuple[CaptionConfig, Weights]:
    """Format 1 put the default decoder on a ResNet's 7 × 7 regions."""
    encoder = migration.resnet_config(weights, "attributes.encoder.resnet.", settings["backbone"], grid=7)
    attributes, styles = (
        CaptionerConfig("guided-resnet", tuple(settings[name]), 512, encoder.channels)
        for name in ("attributes", "styles")
    )
    for name in _CAPTIONERS:
        weights = migration.with_torchvision_names(weights, f"{name}.encoder.resnet.", f"{name}.encoder.resnet.")
    config = replace(bundled.config, encoder=encoder, attributes=attributes, styles=styles, looks=dict(_PAPER_LOOKS))
    return config, weights | bundled.labels.state_dict(prefix="labels.")
