"""Maps as translucent pictures to lay over a photo, in scales that colour-blind eyes can read."""

import base64
import io

import numpy as np
from PIL import Image, ImageFilter

from fashion_demo.backbone.framing import Map

# RGBA at even steps. Attention runs from shade to light, so that it reads on a garment of any colour.
_ATTENTION = [(28, 26, 52, 76), (28, 26, 52, 36), (200, 200, 120, 6), (255, 226, 40, 55), (255, 224, 30, 125)]
_EVIDENCE = [(235, 110, 0, 200), (240, 130, 20, 115), (128, 128, 128, 0), (30, 130, 245, 115), (0, 100, 235, 200)]
_SOFTENING = 2.2  # pixels of the map: rounds off the corners of the regions


def attention(weights: Map) -> Image.Image:
    levels = _softened(weights / weights.max())
    return _coloured(levels.point((np.arange(256) * 255 // np.asarray(levels).max()).clip(0, 255).tolist()), _ATTENTION)


def attention_url(weights: Map) -> str:
    return _url(attention(weights))


def evidence_urls(*maps: Map) -> list[str]:
    """On one scale, so that the photos can be compared."""
    strongest = max(1e-9, *(float(np.abs(values).max()) for values in maps))
    return [_url(_coloured(_softened(0.5 + values / (2 * strongest)), _EVIDENCE)) for values in maps]


def _softened(levels: Map) -> Image.Image:
    return Image.fromarray((255 * levels).round().astype(np.uint8)).filter(ImageFilter.GaussianBlur(_SOFTENING))


def _coloured(image: Image.Image, scale: list[tuple[int, int, int, int]]) -> Image.Image:
    steps = np.linspace(0, 255, len(scale))
    palette = np.stack([np.interp(np.arange(256), steps, channel) for channel in zip(*scale, strict=True)])
    image.putpalette(palette.T.astype(np.uint8).tobytes(), "RGBA")
    return image


def _url(image: Image.Image) -> str:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
