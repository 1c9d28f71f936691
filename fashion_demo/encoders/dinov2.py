"""DINOv2, whose regions say most about their own place."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from fashion_demo.encoders.base import Encoded, Encoder, pretrained
from fashion_demo.encoders.config import IMAGENET_MEAN, IMAGENET_STD, EncoderConfig


class Dinov2(Encoder):
    def __init__(self, config: EncoderConfig, folder: Path, dtype: torch.dtype) -> None:
        super().__init__(config, folder, dtype)
        self.model = pretrained("Dinov2Model", folder, dtype)

    @staticmethod
    def describe(settings: dict[str, Any]) -> dict[str, Any]:
        depth = settings["num_hidden_layers"]
        sizes = {"channels": settings["hidden_size"], "patch": settings["patch_size"]}
        return sizes | {"layers": (depth // 2, 3 * depth // 4, depth), "mean": IMAGENET_MEAN, "std": IMAGENET_STD}

    def encode(self, pixels: Tensor) -> Encoded:
        output = self.model(pixels, output_hidden_states=True)
        layers = (output.hidden_states[number][:, 1:] for number in self.config.layers)
        return Encoded(torch.cat([functional.layer_norm(x, x.shape[-1:]) for x in layers], dim=2), output.pooler_output)
