"""Training masks for studio photos, from their plain backdrops. Photos where that is in doubt get none."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

_CLEAR = 60  # levels between most of the item and the backdrop


def studio_mask(photo: Image.Image) -> Image.Image | None:
    pixels = np.asarray(photo, dtype=np.float32)
    down, across = np.gradient(ndimage.uniform_filter(pixels.mean(axis=2), 2))
    outline = np.hypot(down, across) > 2
    outline &= _areas(ndimage.binary_dilation(outline, iterations=2)) > 200
    rim = np.concatenate([outline[0], outline[-1], outline[:, 0], outline[:, -1]])
    inside = _between(outline, axis=0) & _between(outline, axis=1)
    if rim.mean() > 0.02 or not 0.002 < inside.mean() < 0.85:
        return None
    difference = np.abs(pixels - _backdrop(pixels, ~inside)).max(axis=2)
    typical = np.percentile(difference[inside], 70)
    item = inside & (difference > np.clip(0.4 * typical, 10, 70))
    item |= inside & (_areas(~item) < 0.01 * item.sum())  # the light parts of a print
    gaps = inside & ~item
    # A large gap that is not the backdrop's colour is a pale part of the item, or a heavy shadow.
    if typical < _CLEAR or (ndimage.binary_erosion(gaps, iterations=2) & (difference > 14)).sum() > 0.04 * item.sum():
        return None
    return Image.fromarray(item & (_areas(item) > 0.01 * item.sum())).convert("L")


def _areas(marks: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The size of the connected part that each marked pixel is in."""
    parts, _ = ndimage.label(marks)
    return np.bincount(parts.ravel())[parts] * marks


def _between(marks: NDArray[np.bool_], axis: int) -> NDArray[np.bool_]:
    before = np.logical_or.accumulate(marks, axis)
    return before & np.flip(np.logical_or.accumulate(np.flip(marks, axis), axis), axis)


def _backdrop(pixels: NDArray[np.float32], known: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The backdrop's shading, carried across the item from where it shows."""
    y, x = np.linspace(-1, 1, pixels.shape[0]), np.linspace(-1, 1, pixels.shape[1])
    powers, (rows, columns) = [(i, j) for i in range(3) for j in range(4)], np.argwhere(known)[::29].T
    terms = np.stack([x[columns] ** i * y[rows] ** j for i, j in powers], axis=-1)
    fit = np.linalg.lstsq(terms, pixels[rows, columns], rcond=None)[0].reshape(3, 4, 3)
    return np.einsum("xi,yj,ijc->yxc", np.vander(x, 3, True), np.vander(y, 4, True), fit, optimize=True)
