"""A caption's heatmaps, one a word, as a PNG."""

from pathlib import Path

from PIL import Image

from fashion_demo.styling.typesetting import printable, typesetting
from fashion_demo.ui.views import overlays
lazy from fashion_demo.captions.captioner import Caption

_SIDE = 320  # pixels


def write_contact_sheet(
    photo: Image.Image, caption: Caption, path: Path, style: str | None = None, attribute: str | None = None
) -> None:
    """`style` and `attribute` are her corrections. Each is printed above the model's own words and their maps."""
    small = photo.convert("RGBA")
    small.thumbnail((_SIDE, _SIDE))
    small = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small)
    with typesetting(Path(__file__).with_suffix(".typ")) as document:
        parts = []
        for sentence, corrected in ((caption.style_caption, style), (caption.attribute_caption, attribute)):
            cells = []
            for word, heatmap in zip(sentence.words, sentence.heatmaps, strict=True):
                layer = overlays.attention(heatmap).convert("RGBA").resize(small.size, Image.Resampling.BICUBIC)
                cells.append({"word": word, "picture": document.add_picture(Image.alpha_composite(small, layer))})
            parts.append({"text": printable(corrected) or sentence.text, "written": sentence.text, "cells": cells})
        document.write({"parts": parts}, path, "png")
