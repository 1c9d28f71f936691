"""Looks and heatmaps as pages to send: PNG and PDF."""

import io
import math
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from fashion_demo.captions.captioner import Caption
from fashion_demo.store.looks import Look
from fashion_demo.ui.views import overlays
from fashion_demo.ui.views.flatlay import ASPECT, arrange
from fashion_demo.ui.views.pictures import picture
from fashion_demo.ui.views.reasons import points
from fashion_demo.ui.wardrobe import WardrobeItem

_PAGE = 8.27, 11.69  # A4, in inches
_MARGIN = 0.08
_INK, _QUIET, _BOARD = "#24201d", "#6d655d", "#f3eee7"
_DPI = 150
_WORDS_ACROSS = 7


def write_look(look: Look, garments: Sequence[WardrobeItem], path: Path) -> None:
    _page(look, garments).savefig(path, format="png", dpi=_DPI)


def write_lookbook(looks: Iterable[tuple[Look, Sequence[WardrobeItem]]], path: Path) -> None:
    with PdfPages(path, metadata={"Title": "Lookbook", "Creator": "Fashion Demo"}) as book:
        for look, garments in looks:
            book.savefig(_page(look, garments), dpi=_DPI)


def write_contact_sheet(photo: Image.Image, caption: Caption, path: Path) -> None:
    small = photo.convert("RGBA")
    small.thumbnail((260, 260))
    sentences = caption.style_caption, caption.attribute_caption
    rows = [math.ceil(len(sentence.words) / _WORDS_ACROSS) for sentence in sentences]
    sheet = Figure(figsize=(13, sum(rows) * (0.4 + 1.8 * small.height / small.width) + 1))
    parts = sheet.subfigures(2, height_ratios=[count + 0.3 for count in rows], squeeze=False)[:, 0]
    for part, count, sentence in zip(parts, rows, sentences, strict=True):
        part.suptitle(textwrap.fill(sentence.text, 130), family="serif", parse_math=False)
        grid = part.add_gridspec(count, _WORDS_ACROSS, left=0.02, right=0.98, bottom=0.02, top=count / (count + 0.3))
        for cell, (word, heatmap) in enumerate(zip(sentence.words, sentence.heatmaps, strict=True)):
            layer = overlays.attention(heatmap).convert("RGBA").resize(small.size, Image.Resampling.BICUBIC)
            axes = part.add_subplot(grid[cell])
            axes.imshow(Image.alpha_composite(small, layer))
            axes.set_title(word, size=11, parse_math=False)
            axes.set_axis_off()
    sheet.savefig(path, format="png", dpi=110)


def _page(look: Look, garments: Sequence[WardrobeItem]) -> Figure:
    page, width = Figure(figsize=_PAGE), 1 - 2 * _MARGIN

    def write(text: str, top: float, size: float, colour: str, family: str = "sans-serif", across: float = 1) -> float:
        lines = textwrap.wrap(text, round(across * 860 / size))
        style = {"size": size, "color": colour, "family": family, "va": "top", "linespacing": 1.45}
        page.text(_MARGIN, top, "\n".join(lines), style, parse_math=False)
        return top - (1.45 * len(lines) + 1) * size / (72 * _PAGE[1])

    write(look.name, 0.95, 24 if len(look.name) < 28 else 15 if len(look.name) < 85 else 9, _INK, "serif", 0.8)
    page.text(1 - _MARGIN, 0.95, str(points(look.score)), size=24, color=_INK, family="serif", va="top", ha="right")
    height = width * _PAGE[0] / ASPECT / _PAGE[1]
    board = page.add_axes((_MARGIN, 0.89 - height, width, height))
    board.imshow(_flat_lay(garments), interpolation="none")
    board.set_axis_off()
    texts = [look.note, look.reason, " · ".join(garment.label for garment in garments)]
    size = min(11.0, 340 / math.sqrt(sum(map(len, filter(None, texts)))))  # the longest note still fits
    top = 0.865 - height
    for text, colour in zip(texts, (_INK, _INK, _QUIET), strict=True):
        top = write(text, top, size, colour) if text else top
    return page


def _flat_lay(garments: Sequence[WardrobeItem], width: int = 1250) -> Image.Image:
    board = Image.new("RGB", (width, round(width / ASPECT)), _BOARD)
    for garment, box in arrange(garments):
        piece = Image.open(io.BytesIO(picture(garment, "cutout"))).convert("RGBA")
        scale = min(box.width * board.width / piece.width, box.height * board.height / piece.height)
        piece = piece.resize((math.ceil(scale * piece.width), math.ceil(scale * piece.height)))
        left = (box.left + box.width / 2) * board.width - piece.width / 2
        top = (box.top + box.height / 2) * board.height - piece.height / 2
        board.paste(piece, (round(left), round(top)), piece)
    return board
