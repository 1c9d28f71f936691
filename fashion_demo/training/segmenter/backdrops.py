"""Drawn floors, beds and studio walls to lay items on."""

import colorsys

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def drawn_backdrop(size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    surfaces = (_wood, _tiles, _sheet, _sheet, _carpet, _bedspread)
    return to_image(surfaces[rng.integers(len(surfaces))](size, rng))


def studio_backdrop(size: tuple[int, int], rng: np.random.Generator) -> Image.Image:
    if rng.random() < 0.4:
        return Image.new("RGB", size, "white")
    return to_image(rng.uniform(215, 252) + rng.normal(0, 3, 3) + rng.uniform(0, 5) * noise(size, 2, 3, rng))


def to_image(pixels: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def noise(size: tuple[int, int], across: int, down: int, rng: np.random.Generator) -> NDArray[np.float32]:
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
    across, down = rng.permutation([4, 110]).tolist()
    grain = 0.08 * noise(size, across, down, rng) + 0.08 * noise(size, across // 8 + 2, down // 8 + 2, rng)
    return brown * (1 + grain) * _joints(size, rng)


def _tiles(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    return (_colour(rng) + 400) / 3 * (1 + 0.03 * noise(size, 20, 20, rng)) * _joints(size, rng)


def _sheet(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    across, down = rng.integers(3, 14, 2).tolist()
    creases = np.abs(noise(size, across, down, rng)) ** 0.5 - 0.8
    return _colour(rng) * (1 + rng.uniform(0, 0.25) * creases)


def _carpet(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    tufts = int(rng.integers(50, 160))
    return _colour(rng) * (1 + rng.uniform(0.03, 0.15) * noise(size, tufts, tufts, rng))


def _bedspread(size: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    across, down = rng.integers(2, 30, 2).tolist()
    return np.where(noise(size, across, down, rng) > rng.random(), _colour(rng), _sheet(size, rng))
