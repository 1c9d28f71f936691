"""The papers' ImageNet ResNets: torchvision's, with weights in its layout, such as timm's copies on the Hub."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
lazy from torchvision import models
lazy from torchvision.transforms.v2 import functional

from fashion_demo.encoders.base import Encoded, Encoder
from fashion_demo.encoders.config import IMAGENET_MEAN, IMAGENET_STD, EncoderConfig


class ResNet(Encoder):
    """`layers` names the last stage that is run: 3 for res4, or 4 for the whole network."""

    def __init__(self, config: EncoderConfig, folder: Path | None, dtype: torch.dtype) -> None:
        super().__init__(config, folder, dtype)
        model = models.get_model(config.architecture)
        if folder:
            model.load_state_dict(load_file(folder / "model.safetensors"))
        self.stem = nn.Sequential(model.conv1, model.bn1, model.relu, model.maxpool)
        self.stages = nn.Sequential(model.layer1, model.layer2, model.layer3, model.layer4)[: config.layers[-1]]
        self.to(dtype)

    @staticmethod
    def describe(settings: dict[str, Any]) -> dict[str, Any]:
        sizes = {"channels": settings["num_features"], "patch": 32, "layers": (4,)}
        return sizes | {"mean": IMAGENET_MEAN, "std": IMAGENET_STD}

    def normalise(self, pixels: Tensor) -> Tensor:
        return functional.normalize(functional.to_dtype(pixels, scale=True), self.config.mean, self.config.std)

    def encode(self, pixels: Tensor) -> Encoded:
        regions = self.stages(self.stem(pixels)).flatten(2).mT
        return Encoded(regions, regions.mean(dim=1))
