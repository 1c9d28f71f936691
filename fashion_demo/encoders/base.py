"""What all encoders share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
lazy import transformers
lazy from safetensors import SafetensorError

from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.errors import ModelError


class Encoded(NamedTuple):
    regions: Tensor  # (photos, regions, channels), row by row
    pooled: Tensor  # (photos, channels)


class Encoder(nn.Module):
    """Pixels to regions and a pooled vector."""

    files: ClassVar[tuple[str, ...]] = ("config.json", "model.safetensors")
    text_tower: ClassVar[Any] = None  # the class that reads texts into the pooled vectors' space

    def __init__(self, config: EncoderConfig, folder: Path | None, dtype: torch.dtype) -> None:
        super().__init__()
        self.config, self.dtype = config, dtype

    @staticmethod
    def describe(settings: dict[str, Any]) -> dict[str, Any]:
        """The fields of an `EncoderConfig` that follow from the model's own config.json."""
        raise NotImplementedError

    def encode(self, pixels: Tensor) -> Encoded:
        """From normalised pixels."""
        raise NotImplementedError

    def normalise(self, pixels: Tensor) -> Tensor:
        mean, std = (
            torch.tensor(own, device=pixels.device)[:, None, None] for own in (self.config.mean, self.config.std)
        )
        return (pixels / 255 - mean) / std

    def forward(self, pixels: Tensor, **options: bool) -> Encoded:
        """From (photos, 3, height, width) in 0 to 255. `options` are those of the encoder's own `encode`."""
        return self.encode(self.normalise(pixels).to(self.dtype), **options)


def to_pixels(images: Sequence[Image.Image]) -> Tensor:
    return torch.from_numpy(np.stack([np.asarray(image) for image in images])).permute(0, 3, 1, 2)


def pretrained(class_name: str, folder: Path, dtype: torch.dtype) -> Any:
    """One of transformers' models, without its report of the other tower's unused weights."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # Loading in another precision would make it the default meanwhile, in every thread.
        model, report = getattr(transformers, class_name).from_pretrained(
            folder, dtype=torch.float32, output_loading_info=True
        )
        if not report["missing_keys"]:
            return model.to(dtype)
    except SafetensorError, OSError:
        pass
    raise ModelError(f"{folder / 'model.safetensors'} is damaged. Delete it and start again to download it.")
