"""How the segmenter looks at a photo: quickly at the whole, and where that is not enough, closely at the clothes."""

from dataclasses import dataclass
from typing import NamedTuple

from PIL import Image

from fashion_demo.encoders.frames import Frame
from fashion_demo.segmenter.decoder import PIXELS

type Grid = tuple[int, int]  # regions across and down


class View(NamedTuple):
    frame: Frame
    grid: Grid

    def crop(
        self, image: Image.Image, patch: int = PIXELS, resample: Image.Resampling = Image.Resampling.BILINEAR
    ) -> Image.Image:
        return self.frame.crop(image, (patch * self.grid[0], patch * self.grid[1]), resample)


@dataclass(frozen=True)
class ViewConfig:
    quick: Grid = (12, 12)
    square: Grid = (18, 18)
    tall: Grid = (13, 27)  # for a standing person
    margin: float = 0.07

    def whole(self) -> View:
        return View(Frame(), self.quick)

    def close(self, clothes: Frame, size: tuple[int, int]) -> View:
        across, down = clothes.width * size[0], clothes.height * size[1]
        # A square view can take in more ground beside wide clothes, unless the photo has none to give.
        grid = self.tall if down > 1.6 * across else self.tall[::-1] if across > 1.6 * size[1] else self.square
        return View(clothes.padded(size, self.margin, 1.2, grid[1] / grid[0]).clipped(), grid)
