"""Measuring the segmenter through the public API."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from fashion_demo.encoders.frames import Map
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures, means
from fashion_demo.items import Item
from fashion_demo.photos import PhotoSource
from fashion_demo.stylist import Stylist
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.progress import in_parallel
from fashion_demo.training.segmenter import scenes
from fashion_demo.training.segmenter.data import Example, Scene

_MAIN_TYPES = ("bottoms", "outerwear", "shoes", "bags", "tops", "all-body")
_SMALLEST = 0.002  # of the photo
_FLAT_LAYS = 150


def evaluate_worn(stylist: Stylist, examples: Sequence[Example]) -> Figures:
    """An item is found if one has its type and an IoU of 0.5 with it."""

    def measured(example: Example) -> tuple[int, int, list[float], list[bool]]:
        scene, items = example.open(), _pieces(stylist, example.image)
        masks = ((TYPES[type_], np.asarray(scene.instances) == n) for n, type_ in enumerate(scene.types, start=1))
        truths = {type_: mask for type_, mask in masks if type_ in _MAIN_TYPES and mask.mean() > _SMALLEST}
        found = [(item.type, _resized(item.mask, scene) > 0.5) for item in items if item.type in _MAIN_TYPES]
        found = [(type_, mask) for type_, mask in found if mask.mean() > _SMALLEST]
        right = {type_ for type_, mask in found if type_ in truths and _iou(mask, truths[type_]) >= 0.5}
        named = [stylist.item(example.image, type_) for type_ in truths]
        maps = [_resized(stylist.explain(item, [item]).regions, scene) for item in named]
        shares = [
            float(weights[truth].sum() / weights.sum()) for weights, truth in zip(maps, truths.values(), strict=True)
        ]
        ground = scenes.ground_of(scene, np.random.default_rng(0))
        return len(right), len(found) + len(truths), shares, [not _pieces(stylist, ground)] if ground else []

    right, counted, shares, refusals = zip(*in_parallel(measured, examples, "Splitting outfits"), strict=True)
    figures = means(
        attention_on_item=[s for own in shares for s in own], grounds_refused=[r for own in refusals for r in own]
    )
    return {"items_f1": 2 * sum(right) / max(1, sum(counted))} | figures


def evaluate_single(stylist: Stylist, examples: Sequence[Example], thorough: bool = True) -> Figures:
    """Of photos that each show one item, whose type is not given."""

    def measured(example: Example) -> tuple[bool, bool, float | None]:
        try:
            item = stylist.item(example.image)
        except InputError:
            return False, False, 0.0 if example.mask else None
        if not example.mask:
            return True, item.type == example.type, None
        scene = example.open()
        return True, item.type == example.type, _iou(_resized(item.mask, scene) > 0.5, np.asarray(scene.instances) == 1)

    accepted, typed, overlaps = zip(*in_parallel(measured, examples, "Cutting out"), strict=True)
    figures = means(type_accuracy=typed, accepted=accepted, iou=[own for own in overlaps if own is not None])
    if not thorough or len(masked := [example.open() for example in examples if example.mask]) < 4:
        return figures
    rng = np.random.default_rng(0)
    grounds = [ground for scene in masked if (ground := scenes.ground_of(scene, rng))]

    def counted(seed: int) -> bool:
        rng = np.random.default_rng(seed)
        laid = [masked[n] for n in rng.choice(len(masked), rng.integers(2, 5), replace=False)]
        return len(_pieces(stylist, scenes.flat_lay(laid, scenes.backdrop(grounds, rng), rng).image)) == len(laid)

    return figures | means(
        flat_lays=list(in_parallel(counted, range(_FLAT_LAYS), "Splitting flat-lays")),
        grounds_refused=list(in_parallel(lambda ground: not _pieces(stylist, ground), grounds, "Refusing")),
    )


def _pieces(stylist: Stylist, photo: PhotoSource) -> list[Item]:
    try:
        return stylist.pieces(photo)
    except InputError:
        return []


def _resized(values: Map, scene: Scene) -> Map:
    return np.asarray(Image.fromarray(values).resize(scene.image.size, Image.Resampling.BILINEAR))


def _iou(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    return int((first & second).sum()) / max(1, int((first | second).sum()))
