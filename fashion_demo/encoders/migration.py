"""The encoders of format 1 checkpoints, as they are described and named now."""

import re
from dataclasses import replace
from typing import Any

from torch import Tensor

from fashion_demo.encoders.config import IMAGENET_MEAN, IMAGENET_STD, SIGLIP, EncoderConfig
from fashion_demo.encoders.factory import encoder_config

# Format 1 kept ResNets under transformers' names.
_RESNET_NAMES: list[tuple[str, Any]] = [
    (r"embedder\.embedder\.convolution", "stem.0"),
    (r"embedder\.embedder\.normalization", "stem.1"),
    (r"shortcut\.convolution", "downsample.0"),
    (r"shortcut\.normalization", "downsample.1"),
    (r"layer\.(\d)\.convolution", lambda found: f"conv{int(found[1]) + 1}"),
    (r"layer\.(\d)\.normalization", lambda found: f"bn{int(found[1]) + 1}"),
    (r"encoder\.stages\.(\d)\.layers", r"stages.\1"),
]
_DEPTHS = frozendict({(2, False): 18, (6, False): 34, (6, True): 50, (23, True): 101, (36, True): 152})


def siglip_config(backbone: dict[str, Any]) -> EncoderConfig:
    name, revision = backbone["name"], backbone["revision"]
    known = (name, revision) == (SIGLIP.name, SIGLIP.revision)
    config = SIGLIP if known else encoder_config(f"{name}@{revision}" if revision else name)
    return replace(config, **{field: backbone[field] for field in ("grid", "word_prompt", "text_tokens")})


def resnet_config(weights: dict[str, Tensor], prefix: str, name: str, grid: int) -> EncoderConfig:
    """Told from the weights themselves, so that nothing is downloaded."""
    first = f"{prefix}encoder.stages.{{}}.layers.{{}}.layer.{{}}.convolution.weight".format
    stages, bottleneck = 3 + (first(3, 0, 0) in weights), first(0, 0, 2) in weights
    depth = _DEPTHS[sum(first(2, block, 0) in weights for block in range(99)), bottleneck]
    channels = (128 if bottleneck else 32) * 2**stages
    return EncoderConfig(
        name, None, f"resnet{depth}", channels, 2 ** (stages + 1), IMAGENET_MEAN, IMAGENET_STD, (stages,), grid
    )


def with_torchvision_names(weights: dict[str, Tensor], old_prefix: str, new_prefix: str) -> dict[str, Tensor]:
    def new_name(name: str) -> str:
        name = name.removeprefix(old_prefix)
        for pattern, replacement in _RESNET_NAMES:
            name = re.sub(pattern, replacement, name)
        return new_prefix + name

    return {new_name(name) if name.startswith(old_prefix) else name: value for name, value in weights.items()}


def renamed(weights: dict[str, Tensor], prefixes: dict[str, str]) -> dict[str, Tensor]:
    def new_name(name: str) -> str:
        return next((new + name.removeprefix(old) for old, new in prefixes.items() if name.startswith(old)), name)

    return {new_name(name): value for name, value in weights.items()}
