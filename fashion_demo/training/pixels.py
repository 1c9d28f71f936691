"""Cut-outs as pixels, for the papers' presets, which fine-tune their encoders."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import Tensor
from torchvision.transforms import v2

from fashion_demo.encoders.base import to_pixels
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.photos import load_photo
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.features import Source, cutouts

_KEPT_BYTES = 2e9
_AUGMENT = v2.RandomHorizontalFlip()


class PixelLoader:
    def __init__(self, segmenter: Segmenter, config: EncoderConfig) -> None:
        self.segmenter, self.config = segmenter, config
        self._load = lru_cache(maxsize=round(_KEPT_BYTES / (3 * config.side**2)))(self._crop)

    def __call__(self, sources: Sequence[Source], augment: bool = False) -> Tensor:
        return torch.stack([_AUGMENT(crop) if augment else crop for crop in map(self._load, sources)])

    def _crop(self, source: Source) -> Tensor:
        (cutout,) = cutouts(self.segmenter, [load_photo(source[0])], [source[1]])
        return to_pixels([cutout.framed(self.config)[1]])[0]
