"""Maps as translucent pictures to lay over a photo, in scales that colour-blind eyes can read."""

import base64
import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

type Map = NDArray[np.float32]

_WHOLE = (0.0, 0.0, 1.0, 1.0)
_SIDE = 64  # pixels: maps are smooth, and a caption sends one for each word
_SOFTENING = 1.3  # pixels: rounds off the corners of the regions


def _palette(*steps: tuple[int, int, int, int]) -> bytes:
    places = np.linspace(0, 255, len(steps))
    channels = [np.interp(np.arange(256), places, channel) for channel in zip(*steps, strict=True)]
    return np.stack(channels, axis=1).astype(np.uint8).tobytes()


# RGBA at even steps. Attention runs from shade to light, so that it reads on an item of any colour.
_ATTENTION = _palette(
    (28, 26, 52, 56), (140, 130, 60, 30), (255, 226, 40, 70), (255, 224, 30, 125), (255, 224, 30, 175)
)
_EVIDENCE = _palette(
    (235, 110, 0, 200), (240, 130, 20, 115), (128, 128, 128, 0), (30, 130, 245, 115), (0, 100, 235, 200)
)


def attention(weights: Map, box: tuple[float, ...] = _WHOLE) -> Image.Image:
    """Of the whole photo, or of a box given in fractions of it."""
    levels = np.asarray(_softened(weights / weights.max(), box), np.uint16)
    return _coloured(Image.fromarray((levels * 255 // max(1, int(levels.max()))).astype(np.uint8)), _ATTENTION)


def attention_url(weights: Map, box: tuple[float, ...] = _WHOLE) -> str:
    return _url(attention(weights, box))


def evidence_url(values: Map, strongest: float, box: tuple[float, ...]) -> str:
    """`strongest` sets the scale, so that several items can be compared."""
    return _url(_coloured(_softened(0.5 + values / (2 * max(strongest, 1e-9)), box), _EVIDENCE))


def _softened(levels: Map, box: tuple[float, ...]) -> Image.Image:
    left, top, right, bottom = np.multiply(box, levels.shape[::-1] * 2).tolist()
    scale = _SIDE / max(right - left, bottom - top)
    size = max(1, round(scale * (right - left))), max(1, round(scale * (bottom - top)))
    image = Image.fromarray((255 * levels).round().astype(np.uint8))
    return image.resize(size, Image.Resampling.BILINEAR, (left, top, right, bottom)).filter(
        ImageFilter.GaussianBlur(_SOFTENING)
    )


def _coloured(image: Image.Image, palette: bytes) -> Image.Image:
    image.putpalette(palette, "RGBA")
    return image


def _url(image: Image.Image) -> str:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
