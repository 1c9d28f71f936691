"""Studio photos with their backdrop changed, so that models learn the piece and not the shoot."""

import colorsys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageEnhance, ImageFilter, ImageOps
from scipy import ndimage

from fashion_demo.backbone.cutouts import Pixels, fit_backdrop

Masked = tuple[Image.Image, Image.Image]  # a photo, and how much of each pixel is the piece

_SIDE = 320


def cut_out(photo: Image.Image) -> Masked:
    """Separate a piece from a plain backdrop by its colour and, for pale pieces, its outline."""
    photo = ImageOps.contain(photo, (_SIDE, _SIDE))
    pixels = np.asarray(photo.reduce(2), dtype=np.float32)
    down, across = np.gradient(pixels.mean(axis=2))
    outline = np.hypot(down, across) > 1.6
    specks, _ = ndimage.label(ndimage.binary_dilation(outline, iterations=2))
    outline &= np.bincount(specks.ravel())[specks] > 80
    if not outline.any():
        return photo, Image.new("L", photo.size, 255)
    inside = _between(outline, axis=0) & _between(outline, axis=1)
    difference = np.abs(pixels - fit_backdrop(pixels, ~inside)).max(axis=2)
    strong, typical = np.percentile(difference[inside], (90, 70))
    piece = inside & (difference > np.clip(0.35 * typical, 3, 30))
    if strong < 45:  # too pale for colour to tell
        piece = ndimage.binary_erosion(inside)
    holes, _ = ndimage.label(~piece)
    piece |= inside & (np.bincount(holes.ravel())[holes] < 0.03 * piece.sum())  # the light parts of a print
    mask = Image.fromarray(piece).convert("L").resize(photo.size, Image.Resampling.BICUBIC)
    return photo, mask


def _between(marks: NDArray[np.bool_], axis: int) -> NDArray[np.bool_]:
    before = np.logical_or.accumulate(marks, axis)
    after = np.flip(np.logical_or.accumulate(np.flip(marks, axis), axis), axis)
    return before & after


def tinted(photo: Image.Image, mask: Image.Image, rng: np.random.Generator) -> Masked:
    """The same photo with another colour of backdrop; half keep their shading, half are flat."""
    tint = np.array(colorsys.hsv_to_rgb(rng.random(), 0.3 * rng.random() ** 2, rng.uniform(0.8, 1)))
    pixels = np.asarray(photo, dtype=np.float32)
    shading = pixels / np.median(pixels[0], axis=0).clip(1) if rng.random() < 0.5 else np.ones_like(pixels)
    return Image.composite(photo, _image(255 * tint * shading), mask), mask


def lifted(photo: Image.Image, mask: Image.Image) -> Image.Image:
    """The piece alone, on nothing."""
    piece = photo.copy()
    piece.putalpha(mask.point(lambda level: max(0, 2 * level - 255)))  # drops the fringe of old backdrop
    return piece.crop(piece.getbbox())


def snapshot(photo: Image.Image, mask: Image.Image, rng: np.random.Generator) -> Masked:
    """The piece as a phone would see it: askew on a floor or a bed, in uneven light."""
    piece = lifted(photo, mask).rotate(rng.normal(0, 6), Image.Resampling.BICUBIC, expand=True)
    if rng.random() < 0.5:
        piece = ImageOps.mirror(piece)
    size = [(168, 224), (168, 224), (224, 168), (200, 200)][rng.integers(4)]
    fill = rng.uniform(0.65, 1)
    piece = ImageOps.contain(piece, (round(size[0] * fill), round(size[1] * fill)))
    layer = Image.new("RGBA", size)
    room = np.subtract(size, piece.size) * rng.uniform(0.2, 0.8, 2)
    layer.paste(piece, (int(room[0]), int(room[1])))
    mask = layer.getchannel("A")
    shadow = np.asarray(mask.filter(ImageFilter.GaussianBlur(3)))[..., None] / 255
    surface = _SURFACES[rng.integers(len(_SURFACES))](size, rng) * (1 - rng.uniform(0, 0.6) * shadow)
    scene = np.asarray(Image.composite(layer.convert("RGB"), _image(surface), mask))
    light = rng.uniform(0.8, 1.05) + 0.06 * _noise(size, 3, 3, rng) + rng.normal(0, 0.02) * np.array([1, 0, -1])
    return ImageEnhance.Contrast(_image(scene * light)).enhance(rng.uniform(0.75, 1.05)), mask


def varied(photo: Image.Image, mask: Image.Image, rng: np.random.Generator) -> Masked:
    return (tinted if rng.random() < 0.5 else snapshot)(photo, mask, rng)


def _image(pixels: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _noise(size: tuple[int, int], across: int, down: int, rng: np.random.Generator) -> Pixels:
    coarse = Image.fromarray(rng.standard_normal((down, across), dtype=np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))[..., None]


def _colour(rng: np.random.Generator) -> NDArray[np.float64]:
    return 255 * np.array(colorsys.hsv_to_rgb(rng.random(), 0.85 * rng.random() ** 2, rng.uniform(0.25, 1)))


def _joints(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    y, x = np.mgrid[: size[1], : size[0]]
    angle = rng.choice([0, np.pi / 4]) + rng.normal(0, 0.1)
    pitch = rng.uniform(18, 80)
    lines = [(x * np.cos(turn) + y * np.sin(turn)) % pitch < 1.3 for turn in (angle, angle + np.pi / 2)]
    return np.asarray(1 - rng.uniform(0.1, 0.5) * np.any(lines[: rng.integers(1, 3)], axis=0)[..., None])


def _wood(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    brown = 255 * np.array(colorsys.hsv_to_rgb(*rng.uniform((0.04, 0.2, 0.3), (0.11, 0.7, 0.85))))
    across, down = rng.permutation([4, 110])
    grain = 0.08 * _noise(size, across, down, rng) + 0.08 * _noise(size, across // 8 + 2, down // 8 + 2, rng)
    return brown * (1 + grain) * _joints(size, rng)


def _tiles(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    return (_colour(rng) + 400) / 3 * (1 + 0.03 * _noise(size, 20, 20, rng)) * _joints(size, rng)


def _sheet(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    across, down = rng.integers(3, 14, 2)
    creases = np.abs(_noise(size, across, down, rng)) ** 0.5 - 0.8
    return _colour(rng) * (1 + rng.uniform(0, 0.25) * creases)


def _carpet(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    tufts = int(rng.integers(50, 160))
    return _colour(rng) * (1 + rng.uniform(0.03, 0.15) * _noise(size, tufts, tufts, rng))


def _bedspread(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    across, down = rng.integers(2, 30, 2)
    return np.where(_noise(size, across, down, rng) > rng.random(), _colour(rng), _sheet(size, rng))


_SURFACES: list[Callable[[tuple[int, int], np.random.Generator], NDArray[np.float64]]] = [
    _wood,
    _tiles,
    _sheet,
    _sheet,
    _carpet,
    _bedspread,
]
