"""Render the pieces to assets/wardrobe and list them in items.csv."""

import argparse
import csv
import io
from importlib import import_module
from pathlib import Path

import resvg_py
from PIL import Image

from .catalogue import PIECES
from .sketch import Sketch

FOLDER = Path(__file__).resolve().parents[2] / "assets" / "wardrobe"
MODULES = ("tops", "bottoms", "dresses", "outerwear", "shoes", "bags", "jewellery", "accessories", "menswear_and_sport")
WIDTH, HEIGHT = 600, 800
MAX_BYTES = 60_000


def rasterise(svg: str) -> Image.Image:
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)
    return Image.open(io.BytesIO(bytes(png))).convert("RGBA")


def render(sketch: Sketch) -> bytes:
    """Encode a sketch as WebP, at the best quality that fits the size limit."""
    large = WIDTH * 3 // 2, HEIGHT * 3 // 2  # Fine weaves shimmer unless drawn large and reduced.
    image = rasterise(sketch.svg(*large))
    image.putalpha(rasterise(sketch.svg(*large, silhouette=True)).getchannel("A"))
    image = image.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    for quality in range(90, 30, -6):
        encoded = io.BytesIO()
        image.save(encoded, "WEBP", quality=quality)
        if encoded.tell() <= MAX_BYTES:
            break
    return encoded.getvalue()


def main() -> None:
    for module in MODULES:
        import_module(f".items.{module}", __package__)
    parser = argparse.ArgumentParser(prog="python -m scripts.draw_wardrobe", description=__doc__)
    parser.add_argument("ids", nargs="*", help="pieces to redraw (default: all)")
    ids = set(parser.parse_args().ids)
    if unknown := ids - {piece.id for piece in PIECES}:
        parser.error(f"no such piece: {', '.join(sorted(unknown))}")
    FOLDER.mkdir(parents=True, exist_ok=True)
    for piece in PIECES:
        if not ids or piece.id in ids:
            (FOLDER / piece.image).write_bytes(render(piece.sketch()))
    with (FOLDER / "items.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "image", "type", "description"])
        writer.writerows([piece.id, piece.image, piece.type, piece.description] for piece in PIECES)


if __name__ == "__main__":
    main()
