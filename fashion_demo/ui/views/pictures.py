"""An item's photo and cut-out, in the forms that the page shows."""

import io
from collections.abc import Callable
from typing import Literal

import numpy as np
from PIL import Image, ImageOps

from fashion_demo.segmenter.cutouts import cut_out
from fashion_demo.store.items import Mask

# "preview" stands in for "small" until the item has been read. "framed" is what overlays lie on, and "marked" is
# the whole photo with all but the item faded.
Kind = Literal["preview", "whole", "small", "cutout", "framed", "marked"]
type Box = tuple[float, float, float, float]  # left, top, right and bottom, as fractions of the photo

_SIDES = frozendict(preview=240, whole=768, small=240, cutout=700, framed=480, marked=768)
_MARGIN = 0.05
_OUTLINE = "#e0218a"
_FADED = 0.45  # how much of the rest of the photo shows when the item is marked


def picture(image: Image.Image, kind: Kind, mask: Callable[[], Mask]) -> bytes:
    match kind:
        case "small":
            image.thumbnail((2 * _SIDES[kind],) * 2)  # the edges cost less, and look the same at this size
            image = cut_out(image, mask())
        case "cutout":
            image = cut_out(image, mask())
        case "framed":
            left, top, right, bottom = frame(levels := mask())
            box = left * image.width, top * image.height, right * image.width, bottom * image.height
            image = ImageOps.contain(_over(image, _alpha(levels, image), 0).crop(box), (_SIDES[kind],) * 2)
        case "marked":
            alpha = _alpha(mask(), image)
            image = _over(image, alpha, _FADED)
            image.paste(_OUTLINE, mask=Image.fromarray((alpha > 0.03) & (alpha < 0.97)))
    image.thumbnail((_SIDES[kind],) * 2)
    content = io.BytesIO()
    image.save(content, "WEBP", quality=86, method=1)
    return content.getvalue()


def frame(mask: Mask) -> Box:
    """The part of the photo that shows the item, with a margin."""
    inside = mask >= 0.5 * mask.max()
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    (height, width), margin = mask.shape, _MARGIN * max(np.ptp(rows), np.ptp(columns))
    box = np.array([columns[0] - margin, rows[0] - margin, columns[-1] + 1 + margin, rows[-1] + 1 + margin])
    left, top, right, bottom = (box / (width, height, width, height)).clip(0, 1).tolist()
    return left, top, right, bottom


def _alpha(mask: Mask, image: Image.Image) -> Mask:
    """The mask at the photo's size, with its edges drawn tight."""
    return (4 * np.asarray(Image.fromarray(mask).resize(image.size, Image.Resampling.BICUBIC)) - 1.7).clip(0, 1)


def _over(image: Image.Image, alpha: Mask, rest: float) -> Image.Image:
    """On white, with `rest` of what is not the item showing through."""
    shown = Image.fromarray((255 * alpha.clip(rest, 1)).astype(np.uint8))
    return Image.composite(image, Image.new("RGB", image.size, "white"), shown)
