"""The one way to get an encoder, from a Hub id or a folder."""

import json
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

from fashion_demo import hub
from fashion_demo.encoders.base import Encoded, Encoder
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.dinov2 import Dinov2
from fashion_demo.encoders.precision import fastest_setup, parallel_passes
from fashion_demo.encoders.resnet import ResNet
from fashion_demo.encoders.siglip import Siglip, SiglipText
from fashion_demo.errors import ModelError

# By the `model_type` or `architecture` in a model's config.json.
ENCODERS: frozendict[str, type[Encoder]] = frozendict(
    {"siglip": Siglip, "dinov2": Dinov2} | {f"resnet{depth}": ResNet for depth in (18, 34, 50, 101, 152)}
)

_BATCH = 32
_passes = threading.Semaphore(parallel_passes())
_loading = threading.Lock()


def encoder_config(source: str) -> EncoderConfig:
    """Of a folder, or a Hub id with an optional @revision."""
    name, _, revision = (source, "", "") if Path(source).exists() else source.partition("@")
    folder = hub.fetch(name, ["config.json"], revision or None)
    settings = json.loads((folder / "config.json").read_bytes())
    if (architecture := settings.get("model_type", settings.get("architecture"))) not in ENCODERS:
        raise ModelError(f"{name} is not a SigLIP, a DINOv2, or a ResNet in torchvision's layout.")
    commit = None if Path(name).exists() else folder.name
    return EncoderConfig(name, commit, architecture, **ENCODERS[architecture].describe(settings))


def create_encoder(config: EncoderConfig, dtype: torch.dtype = torch.float32) -> Encoder:
    """With its pretrained weights."""
    return ENCODERS[config.architecture](config, _fetch(config), dtype)


class FrozenEncoder:
    """For inference. Each tower loads on first use, so known photos and words never wait for one."""

    def __init__(self, config: EncoderConfig, tuned: Encoder | None = None) -> None:
        self.config = config
        if not tuned:
            self.folder = _fetch(config)
        self.device, self.dtype = (torch.device("cpu"), tuned.dtype) if tuned else fastest_setup()
        self._image_tower = tuned
        self._text_tower: SiglipText | None = None

    def warm_up(self) -> Encoder:
        with _loading:
            if self._image_tower is None:
                self._image_tower = create_encoder(self.config, self.dtype).to(self.device).eval()
            return self._image_tower

    @torch.no_grad()
    def photos(self, pixels: Tensor, **options: bool) -> Encoded:
        tower = self.warm_up()
        with _passes:
            batches = [tower(batch.to(self.device), **options) for batch in pixels.split(_BATCH)]
        return Encoded(*(torch.cat(parts).to("cpu", torch.float16) for parts in zip(*batches, strict=True)))

    def text_tower(self) -> SiglipText:
        with _loading:
            if self._text_tower is None:
                if (build := ENCODERS[self.config.architecture].text_tower) is None:
                    raise ModelError(f"{self.config.name} cannot read words. Use a SigLIP.")
                self._text_tower = build(self.config, self.folder, self.dtype).to(self.device).eval()
            return self._text_tower

    @torch.no_grad()
    def texts(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text, in the space of the pooled vectors."""
        tower = self.text_tower()
        with _passes:
            batches = [tower(texts[start : start + _BATCH]) for start in range(0, len(texts), _BATCH)]
        return torch.cat(batches).to("cpu", torch.float16)


def frozen_encoder(config: EncoderConfig) -> FrozenEncoder:
    """Configs that differ only in their grid and registers share one copy of the weights."""
    return _shared(replace(config, grid=0, registers=False))


_shared = cache(FrozenEncoder)


def tunable_encoder(config: EncoderConfig) -> ResNet:
    """Without weights, for a checkpoint that holds its own. The papers fine-tune only ResNets."""
    if ENCODERS.get(config.architecture) is not ResNet:
        raise ModelError(f"{config.name} is not a ResNet, which the papers' presets need.")
    return ResNet(config, None, torch.float32)


def _fetch(config: EncoderConfig) -> Path:
    if config.architecture not in ENCODERS:
        raise ModelError(f"The encoder “{config.architecture}” is unknown. Upgrade Fashion Demo.")
    return hub.fetch(config.name, ENCODERS[config.architecture].files, config.revision)
