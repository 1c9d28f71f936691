"""The papers' ImageNet ResNets: torchvision's architecture and weights, without torchvision.

Its wheels need a CUDA build of torch, so the weights come from timm's Hub copies and run in transformers.
"""

import re
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from PIL import ImageOps
from safetensors.torch import load_file
from torch import Tensor
from transformers import ResNetConfig, ResNetModel

from fashion_demo import hub
from fashion_demo.photos import load_photo

_MEAN, _SPREAD = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
_RENAMES = [
    (r"^conv1", "embedder.embedder.convolution"),
    (r"^bn1", "embedder.embedder.normalization"),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
    (r"conv(\d)", lambda found: f"layer.{int(found[1]) - 1}.convolution"),
    (r"bn(\d)", lambda found: f"layer.{int(found[1]) - 1}.normalization"),
    (r"^layer(\d)", lambda found: f"encoder.stages.{int(found[1]) - 1}.layers"),
]


def load_resnet(name: str, stages: int = 4) -> ResNetModel:
    """The first `stages` of a ResNet of any depth, from a Hub id or a folder in torchvision's layout."""
    weights = load_file(hub.fetch(name, ["model.safetensors"]) / "model.safetensors")
    bottleneck = "layer1.0.conv3.weight" in weights
    config = ResNetConfig(
        depths=[sum(f"layer{s + 1}.{block}.conv1.weight" in weights for block in range(99)) for s in range(stages)],
        hidden_sizes=[(256 if bottleneck else 64) * 2**stage for stage in range(stages)],
        layer_type="bottleneck" if bottleneck else "basic",
    )
    model = ResNetModel(config)
    renamed = {_renamed(key): value for key, value in weights.items()}
    model.load_state_dict({key: renamed[key] for key in model.state_dict()})
    return model


def channels(resnet: ResNetModel) -> int:
    return list(resnet.config.hidden_sizes or ())[-1]


def _renamed(key: str) -> str:
    for pattern, replacement in _RENAMES:
        key = re.sub(pattern, replacement, key)  # type: ignore[call-overload]
    return key


def pixels(paths: list[Path], side: int) -> Tensor:
    return (torch.stack([_square(path, side) for path in paths]) / 255 - _MEAN) / _SPREAD


@lru_cache(maxsize=20_000)
def _square(path: Path, side: int) -> Tensor:
    return torch.from_numpy(np.array(ImageOps.pad(load_photo(path).image, (side, side), color="white"))).permute(
        2, 0, 1
    )
