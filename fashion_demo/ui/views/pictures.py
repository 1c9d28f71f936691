"""A garment's photo in the sizes that the page shows."""

import io
from typing import Literal

from PIL import Image, ImageDraw

from fashion_demo.backbone.framing import find_garment
from fashion_demo.ui.wardrobe import WardrobeItem

Kind = Literal["small", "whole", "cutout"]

_SIDES = {"small": 240, "whole": 768, "cutout": 520}


def picture(item: WardrobeItem, kind: Kind) -> bytes:
    image = item.open().image
    image = image.copy() if kind == "whole" else _cropped(image)
    image.thumbnail((_SIDES[kind], _SIDES[kind]))
    content = io.BytesIO()
    (_cutout(image) if kind == "cutout" else image).save(content, "WEBP", quality=86, method=1)
    return content.getvalue()


def _cropped(image: Image.Image) -> Image.Image:
    left, top, right, bottom = find_garment(image, max_stretch=4 / 3)
    return image.crop((left * image.width, top * image.height, right * image.width, bottom * image.height))


def _cutout(image: Image.Image) -> Image.Image:
    """The piece alone where that comes out clean, and otherwise its photo with round corners."""
    from fashion_demo.backbone.cutouts import clean_cutout  # SciPy is slow to import

    if cutout := clean_cutout(image):
        return cutout
    corners = Image.new("L", (2 * image.width, 2 * image.height))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *corners.size), max(image.size) // 14, fill=255)
    image.putalpha(corners.reduce(2))
    return image
