"""A garment's photo in the sizes that the page shows."""

import io
from typing import Literal

from PIL import Image, ImageDraw, ImageOps

from fashion_demo.backbone.framing import find_garment
from fashion_demo.ui.shelf import Garment

Kind = Literal["small", "whole", "cutout"]

_SIDES = {"small": 240, "whole": 768, "cutout": 520}


def picture(garment: Garment, kind: Kind) -> bytes:
    image = garment.open().image
    image = _cropped(image) if kind == "small" else image.copy()
    image.thumbnail((_SIDES[kind], _SIDES[kind]))
    content = io.BytesIO()
    (_cutout(image) if kind == "cutout" else image).save(content, "WEBP", quality=86, method=1)
    return content.getvalue()


def _cropped(image: Image.Image) -> Image.Image:
    left, top, right, bottom = find_garment(image, max_stretch=4 / 3)
    return image.crop((left * image.width, top * image.height, right * image.width, bottom * image.height))


def _cutout(image: Image.Image) -> Image.Image:
    """The piece alone where that comes out clean, and otherwise its photo with round corners."""
    from fashion_demo.cutouts import clean_cutout  # SciPy is slow to import

    if cutout := clean_cutout(image):
        return cutout
    card = _cropped(image)
    corners = Image.new("L", (2 * card.width, 2 * card.height))
    ImageDraw.Draw(corners).rounded_rectangle((0, 0, *corners.size), max(card.size) // 14, fill=255)
    card.putalpha(ImageOps.fit(corners, card.size))
    return card
