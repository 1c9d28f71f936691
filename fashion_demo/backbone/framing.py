"""The garment crop, and the way back from the crop's grid of regions to the whole photo."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Map = NDArray[np.float32]

_SEARCH_SIDE = 160
_EDGE_FADE = (1.5, 5.0)  # levels a pixel: below is studio shading, above is surely an outline
_STRAY_EDGES = 0.004  # the share of edges that may lie outside the frame on each side
_MARGIN = 0.05
_MIN_SIDE = 0.15


class Frame(NamedTuple):
    """A box in fractions of the photo's width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    def cut(self, image: Image.Image, side: int) -> Image.Image:
        width, height = image.size
        box = (self.left * width, self.top * height, self.right * width, self.bottom * height)
        return image.resize((side, side), Image.Resampling.BICUBIC, box=box)

    def spread(self, grids: Map, shape: tuple[int, int]) -> Map:
        """Lay grids (..., n, n) over a whole photo of (rows, columns), keeping each grid's sum."""
        rows = _overlaps(self.top, self.bottom, grids.shape[-2], shape[0])
        columns = _overlaps(self.left, self.right, grids.shape[-1], shape[1])
        return (rows.T @ grids @ columns).astype(np.float32)


def find_garment(image: Image.Image, max_stretch: float = 1.5) -> Frame:
    """The box around the photo's edges: the piece on a plain backdrop, the whole photo on a busy one.

    Edges find white clothes on white, which colour does not. They count gradually, so that saving a photo
    again cannot make the frame jump.
    """
    scale = _SEARCH_SIDE / max(image.size)
    size = max(2, round(image.width * scale)), max(2, round(image.height * scale))
    small = image.resize(size, Image.Resampling.BILINEAR).filter(ImageFilter.BoxBlur(0.5))
    down, across = np.gradient(np.asarray(small, dtype=np.float32).transpose(2, 0, 1), axis=(1, 2))
    edges = np.interp(np.hypot(down, across).max(axis=0), _EDGE_FADE, (0, 1))
    if edges.sum() < 8:
        return Frame()
    (x, width), (y, height) = _extent(edges.sum(axis=0)), _extent(edges.sum(axis=1))
    longest = max(width, height, _MIN_SIDE * _SEARCH_SIDE)
    margin = 2 * _MARGIN * longest
    left, right = _place(x, max(width, longest / max_stretch) + margin, size[0])
    top, bottom = _place(y, max(height, longest / max_stretch) + margin, size[1])
    return Frame(left, top, right, bottom)


def _extent(profile: NDArray[np.float64]) -> tuple[float, float]:
    """The centre and length of the stretch that holds nearly all of the profile."""
    cumulative = np.concatenate([[0], profile.cumsum()]) / profile.sum()
    start, end = np.interp([_STRAY_EDGES, 1 - _STRAY_EDGES], cumulative, np.arange(len(cumulative)))
    return float(start + end) / 2, float(end - start)


def _place(centre: float, length: float, limit: int) -> tuple[float, float]:
    length = min(length, limit)
    start = min(max(centre - length / 2, 0), limit - length)
    return start / limit, min(1.0, (start + length) / limit)


def _overlaps(start: float, end: float, cells: int, pixels: int) -> NDArray[np.float64]:
    """The share of each cell (rows) that falls in each pixel (columns)."""
    cell_size = (end - start) / cells
    cell_starts = start + cell_size * np.arange(cells)
    covered = (np.linspace(0, 1, pixels + 1) - cell_starts[:, None]) / cell_size
    return np.diff(covered.clip(0, 1), axis=1)
