"""A box within a photo, and the way back from a grid over that box to the whole photo."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

type Map = NDArray[np.float32]

_STRAY = 0.002  # the share of a mask that may lie outside its frame on each side


class Frame(NamedTuple):
    """In fractions of the photo's width and height. It may reach past the photo's edges."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @classmethod
    def around(cls, mask: Map) -> Self:
        (left, right), (top, bottom) = _extent(mask.sum(axis=0)), _extent(mask.sum(axis=1))
        return cls(left, top, right, bottom)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def padded(self, size: tuple[int, int], margin: float, max_stretch: float, aspect: float = 1.0) -> Frame:
        """With a margin, and grown until it fits a canvas of this height over width with no more than that stretch."""
        width, height = self.width * size[0], self.height * size[1] / aspect
        longest = max(width, height)
        width, height = (max(length, longest / max_stretch) + 2 * margin * longest for length in (width, height))
        across, down = width / size[0] / 2, height * aspect / size[1] / 2
        x, y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        return Frame(x - across, y - down, x + across, y + down)

    def clipped(self) -> Frame:
        return Frame(*(min(1.0, max(0.0, edge)) for edge in self))

    def crop(
        self, image: Image.Image, size: tuple[int, int], resample: Image.Resampling = Image.Resampling.BICUBIC
    ) -> Image.Image:
        """What lies past the photo's edges is black."""
        box = np.multiply(self, (*image.size, *image.size))
        left, top, right, bottom = (*map(int, np.floor(box[:2])), *map(int, np.ceil(box[2:])))
        inner = box[0] - left, box[1] - top, box[2] - left, box[3] - top
        return image.crop((left, top, right, bottom)).resize(size, resample, box=inner)

    def spread(self, grids: Map, shape: tuple[int, int]) -> Map:
        """Lay grids (..., n, n) over a whole photo of (rows, columns), keeping each grid's sum."""
        rows = _overlaps(self.top, self.bottom, grids.shape[-2], shape[0])
        columns = _overlaps(self.left, self.right, grids.shape[-1], shape[1])
        return (rows.T @ grids @ columns).astype(np.float32)


def _extent(profile: Map) -> tuple[float, float]:
    """Where nearly all of the profile lies. Gradual, so that a speck or a JPEG's noise cannot make it jump."""
    cumulative = np.concatenate([[0], (profile.astype(np.float64) + 1e-9).cumsum()])
    start, end = np.interp([_STRAY, 1 - _STRAY], cumulative / cumulative[-1], np.linspace(0, 1, len(cumulative)))
    return float(start), float(end)


def _overlaps(start: float, end: float, cells: int, pixels: int) -> NDArray[np.float64]:
    """The share of each cell (rows) that falls in each pixel (columns). The edge pixels take what lies beyond."""
    cell_size = (end - start) / cells
    edges = np.concatenate([[-np.inf], np.arange(1, pixels) / pixels, [np.inf]])
    covered = (edges - (start + cell_size * np.arange(cells))[:, None]) / cell_size
    return np.diff(covered.clip(0, 1), axis=1)
