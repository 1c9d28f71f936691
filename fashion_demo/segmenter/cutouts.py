"""Masks as users give and see them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
lazy from scipy import ndimage

from fashion_demo.encoders.features import Cutout
from fashion_demo.encoders.frames import Map
from fashion_demo.errors import InputError
from fashion_demo.photos import Photo

_MASK_SIDE = 256
_EDGE_NOISE = 0.002  # the variance of colour, from 0 to 1, below which there is no edge to follow


def mask_shape(photo: Photo) -> tuple[int, int]:
    scale = _MASK_SIDE / max(photo.image.size)
    return max(1, round(scale * photo.image.height)), max(1, round(scale * photo.image.width))


def whole_photo(photo: Photo) -> Cutout:
    return Cutout(photo, np.full(mask_shape(photo), 255, np.uint8))


def given_cutout(photo: Photo, mask: ArrayLike) -> Cutout:
    try:
        levels = np.asarray(mask, dtype=np.float32)
    except TypeError, ValueError:
        levels = np.empty(0, np.float32)
    if levels.ndim != 2 or not levels.size or not ((levels >= 0) & (levels <= 1)).all():
        raise InputError("A mask must be a 2-D array of numbers from 0 to 1.")
    resized = Image.fromarray((255 * levels).round().astype(np.uint8)).resize(
        mask_shape(photo)[::-1], Image.Resampling.BILINEAR
    )
    if not resized.getbbox():
        raise InputError("The mask leaves nothing of the photo.")
    return Cutout(photo, np.array(resized))


def cut_out(image: Image.Image, mask: Map) -> Image.Image:
    """The item alone, cropped, with soft edges that follow the photo's own."""
    coarse = Image.fromarray((255 * mask).round().astype(np.uint8)).resize(image.size, Image.Resampling.BICUBIC)
    radius = max(2, round(1.5 * max(image.size) / _MASK_SIDE))
    left, top, right, bottom = coarse.point(lambda level: level > 64).getbbox() or (0, 0, *image.size)
    box = (
        max(0, left - radius),
        max(0, top - radius),
        min(image.width, right + radius),
        min(image.height, bottom + radius),
    )
    item = image.crop(box)
    guide, levels = (np.asarray(own, dtype=np.float32) / 255 for own in (item.convert("L"), coarse.crop(box)))
    # Taken in a little, or a fringe of the old ground would stay.
    alpha = (2.5 * _guided(levels, guide, radius) - 1.05).clip(0, 1)
    item.putalpha(Image.fromarray((255 * alpha).astype(np.uint8)))
    return item


def _guided(levels: Map, guide: Map, radius: int) -> NDArray[np.float32]:
    """The guided filter (He et al. 2010)."""

    def mean(values: Map) -> Map:
        return ndimage.uniform_filter(values, 2 * radius + 1)

    light, level = mean(guide), mean(levels)
    slope = (mean(guide * levels) - light * level) / (mean(guide * guide) - light * light + _EDGE_NOISE)
    return mean(slope) * guide + mean(level - slope * light)
