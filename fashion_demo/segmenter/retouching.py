"""Adding the part that was tapped to a cut-out, or taking it away."""

import numpy as np
import torch
from PIL import Image
from torch.nn import functional
lazy from scipy import ndimage

from fashion_demo.encoders.base import to_pixels
from fashion_demo.encoders.features import Cutout, Mask
from fashion_demo.errors import InputError
from fashion_demo.segmenter.segmenter import Segmenter

_GRID = 24
_ALIKE = 0.45  # the cosine of two places' features, less the distance between their colours
_FINGER = 4  # a radius in the mask's pixels, which a tap always changes
_CRUMB = 30  # pixels


def retouch(segmenter: Segmenter, cutout: Cutout, x: float, y: float) -> Mask:
    """The part is the item or the ground that the segmenter found there, or else what joins and is like that place."""
    mask = cutout.mask
    row, column = (min(length - 1, int(share * length)) for share, length in zip((y, x), mask.shape, strict=True))
    inside = mask > 127
    removing = inside[row, column]
    open_ = inside if removing else ~inside
    found = segmenter.parts([cutout.photo])[0].masks.numpy() > 127
    ground = ~found.any(axis=0)
    mostly_ground = len(found) and (inside & ground).sum() > 0.3 * inside.sum()
    items = [own for own in (*found, *[ground] * bool(removing and mostly_ground)) if own[row, column]]
    if items and (not removing or (inside & ~items[0]).sum() > 0.2 * inside.sum()):
        part = items[0] & open_
    else:
        rows, columns = np.indices(mask.shape)
        near = np.hypot(rows - row, columns - column) <= _FINGER
        joined, _ = ndimage.label(((_likeness(segmenter, cutout, row, column) > _ALIKE) | near) & open_)
        part = ndimage.binary_fill_holes(joined == joined[row, column])
        if removing and part.sum() > 0.9 * inside.sum():  # she cannot have meant all of it
            part = near
    changed = inside & ~part if removing else inside | part
    crumbs, _ = ndimage.label(changed == removing)
    changed ^= (
        (crumbs > 0) & (np.bincount(crumbs.ravel())[crumbs] < _CRUMB) & ndimage.binary_dilation(part, iterations=3)
    )
    if not changed.any():
        raise InputError("That would leave nothing of the piece.")
    softened = ndimage.gaussian_filter(255 * changed.astype(np.float32), 0.7).round().astype(np.uint8)
    return np.where(ndimage.binary_dilation(changed != inside, iterations=3), softened, mask)


def _likeness(segmenter: Segmenter, cutout: Cutout, row: int, column: int) -> np.ndarray:
    image, side = cutout.photo.image, _GRID * segmenter.encoder.config.patch
    regions = segmenter.encoder.photos(to_pixels([image.resize((side, side))])).regions[0].float()
    regions = functional.normalize(regions - regions.mean(dim=0), dim=1)
    height, width = cutout.mask.shape
    cosines = regions @ regions[_GRID * row // height * _GRID + _GRID * column // width]
    smooth = functional.interpolate(cosines.view(1, 1, _GRID, _GRID), (height, width), mode="bilinear")[0, 0]
    colours = ndimage.gaussian_filter(np.asarray(image.resize((width, height), Image.Resampling.BOX)) / 255, (1, 1, 0))
    return (smooth + 0.25 - torch.from_numpy(np.linalg.norm(colours - colours[row, column], axis=2))).numpy()
