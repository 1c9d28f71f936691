"""Lifting a piece off a plain backdrop, for flat-lays."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

Pixels = NDArray[np.float32]

# Levels of difference from the backdrop.
_NOISE, _SOLID = 7, 30
_BORDER = 4  # pixels


def fit_backdrop(pixels: Pixels, known: NDArray[np.bool_]) -> Pixels:
    """The backdrop's shading, carried across the piece from where it shows."""
    y, x = np.mgrid[-1 : 1 : pixels.shape[0] * 1j, -1 : 1 : pixels.shape[1] * 1j]
    terms = np.stack([x**i * y**j for i in range(3) for j in range(4)], axis=-1)
    fit = np.linalg.lstsq(terms[known][::7], pixels[known][::7], rcond=None)[0]
    return np.asarray(terms @ fit, dtype=np.float32)


def clean_cutout(image: Image.Image) -> Image.Image | None:
    """The piece alone, with transparency; None if the backdrop is busy or the outline too faint to trust."""
    pixels = np.asarray(image, dtype=np.float32)
    border = np.ones(pixels.shape[:2], dtype=bool)
    border[_BORDER:-_BORDER, _BORDER:-_BORDER] = False
    edges = np.abs(ndimage.laplace(pixels.mean(axis=2))) > _NOISE
    if edges[border].mean() > 0.05:
        return None
    smooth, _ = ndimage.label(~ndimage.maximum_filter(edges, 15))
    around = border | (np.isin(smooth, smooth[border]) & (smooth > 0))
    difference = np.abs(pixels - fit_backdrop(pixels, around)).max(axis=2)

    areas, _ = ndimage.label(difference < _NOISE)
    outside = np.isin(areas, areas[border]) & (areas > 0)
    solid = ndimage.binary_erosion(~outside, iterations=2)
    if solid.mean() < 0.002:
        return None
    # An area in the backdrop's colour is a gap if the piece is dark, or a mere ring around it.
    coloured = difference[solid & (areas == 0)]
    smallest_gap = 0.02 * solid.sum() if coloured.size and np.median(coloured) > 2 * _SOLID else 2.5 * coloured.size
    outside |= (areas > 0) & (np.bincount(areas.ravel())[areas] > smallest_gap)
    solid = ndimage.binary_erosion(~outside, iterations=2)
    rim = solid & ~ndimage.binary_erosion(solid)
    if not rim.any() or np.percentile(ndimage.maximum_filter(difference, 5)[rim], 8) < _SOLID * 0.8:
        return None
    alpha = np.maximum(solid, ((difference - _NOISE) / (2 * _SOLID)).clip(0, 1))
    cutout = Image.fromarray(np.dstack([pixels, 255 * alpha]).astype(np.uint8))
    return cutout.crop(Image.fromarray(alpha > 0.2).getbbox())
