"""The decoder's training set: scenes in their views, with the frozen encoder's regions kept on disk."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from fashion_demo.encoders.base import to_pixels
from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.factory import frozen_encoder
from fashion_demo.encoders.frames import Frame
from fashion_demo.segmenter.decoder import GROUND, PERSON
from fashion_demo.segmenter.views import Grid, View, ViewConfig
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.progress import in_parallel
from fashion_demo.training.segmenter import scenes
from fashion_demo.training.segmenter.backdrops import studio_backdrop
from fashion_demo.training.segmenter.data import WEARER, Example, Scene, balanced
from fashion_demo.training.segmenter.scenes import Random, pick

_CHUNK = 64
_OF_A_TYPE = 330


class Sample(NamedTuple):
    regions: Tensor
    pixels: Tensor
    instances: Tensor  # as in `Scene`, for each pixel
    classes: Tensor  # the class of each value of `instances`
    main: Tensor  # the main item's value; 0 if there is none
    masked: Tensor  # False if only the main item's type is known


class Sources:
    """Opened examples, sorted by what can be made of them."""

    def __init__(self, examples: Sequence[Example]) -> None:
        chosen = [*(e for e in examples if e.mask), *balanced([e for e in examples if not e.mask], _OF_A_TYPE)]
        opened = list(zip(chosen, in_parallel(Example.open, chosen, "Reading masks"), strict=True))
        # Where few photos have a plain backdrop, those few are more likely to show a person than to be studio photos.
        plain = Counter(e.image.parent for e, scene in opened if scene.instances and not e.mask)
        studios = {
            folder
            for folder, n in Counter(e.image.parent for e in chosen if not e.mask).items()
            if plain[folder] > 0.3 * n
        }
        opened = [(e, s if e.mask or e.image.parent in studios else replace(s, instances=None)) for e, s in opened]
        self.worn = [scene for example, scene in opened if example.worn and scene.types]
        self.phone = [scene for example, scene in opened if example.mask and not example.worn]
        self.studio = [scene for example, scene in opened if not example.mask and scene.instances]
        self.unmasked = [scene for _, scene in opened if not scene.instances]
        self.dresses = [scene for scene in self.studio if TYPES[scene.types[0]] == "all-body"]
        rng = np.random.default_rng(0)
        self.floors, self.streets = (
            [ground for scene in group if (ground := scenes.ground_of(scene, rng))] for group in (self.phone, self.worn)
        )

    def flat_lay(self, rng: Random, count: int) -> Scene:
        laid = [
            pick(self.phone if rng.random() < 0.4 and self.phone else self.studio or self.phone, rng)
            for _ in range(count)
        ]
        if rng.random() < 0.2:
            return scenes.flat_lay(laid, studio_backdrop((300, 380), rng), rng)
        return scenes.unevenly_lit(
            scenes.flat_lay(laid, scenes.backdrop(self.floors, rng), rng, rng.random() < 0.05), rng
        )

    def empty(self, rng: Random) -> Scene:
        real = self.streets and rng.random() < 0.5
        image = pick(self.streets, rng) if real else scenes.backdrop(self.floors, rng)
        image = studio_backdrop(image.size, rng) if rng.random() < 0.1 else image
        return Scene(image, Image.new("L", image.size), ())

    def recipes(self) -> list[tuple[float, bool, Callable[[Random], Scene]]]:
        """For each kind of scene: how many to make, whether it is seen closely, and how one is made."""

        def worn(rng: Random) -> Scene:
            scene = scenes.varied(pick(self.worn, rng), rng)
            return scenes.in_studio(scene, rng) if rng.random() < 0.2 else scene

        def phone(rng: Random) -> Scene:
            scene = scenes.varied(pick(self.phone, rng), rng, turn=0.15)
            return scenes.cropped(scene, scenes.jittered(Frame(), rng, -0.15, 0.15))

        def white(rng: Random) -> Scene:
            return scenes.flat_lay([pick(self.studio + self.phone, rng)], studio_backdrop((270, 360), rng), rng, True)

        def one_of(group: list[Scene]) -> Callable[[Random], Scene]:
            return lambda rng: scenes.varied(pick(group, rng), rng)

        single, people = len(self.phone) + len(self.studio), len(self.worn)
        return [
            (2.5 * len(self.phone), False, phone),
            (0.45 * len(self.studio), False, one_of(self.studio)),
            (0.6 * len(self.unmasked), False, one_of(self.unmasked)),
            (0.17 * single, False, white),
            (0.3 * single, False, partial(self.flat_lay, count=1)),
            (0.3 * single, False, lambda rng: self.flat_lay(rng, int(rng.integers(2, 6)))),
            (0.1 * single, False, self.empty),
            (1.0 * people, False, worn),
            (1.8 * people, False, lambda rng: scenes.close_up(worn(rng), rng)),
            (0.4 * len(self.dresses), False, lambda rng: scenes.on_mannequin(pick(self.dresses, rng), rng)),
            (3.2 * people, True, worn),
            (1.2 * people, True, lambda rng: scenes.close_up(worn(rng), rng)),
            (0.28 * single, True, lambda rng: self.flat_lay(rng, int(rng.integers(1, 7)))),
            (0.25 * len(self.phone), True, phone),
            (0.1 * len(self.studio), True, one_of(self.studio)),
            (0.03 * single, True, white),
            (0.3 * len(self.dresses), True, lambda rng: scenes.on_mannequin(pick(self.dresses, rng), rng)),
        ]


def make_samples(
    sources: Sources, encoder: EncoderConfig, views: ViewConfig, cache: FeatureCache, name: str, share: float = 1.0
) -> dict[Grid, list[Sample]]:
    """By the grid that they are seen at. `name` identifies the examples, in the cache."""
    plan = [(close, make) for count, close, make in sources.recipes() for _ in range(round(share * count))]

    def chunk(start: int) -> list[Sample]:
        key = f"{name} {encoder.key} {views} {len(plan)} {start}"
        if (stored := cache.get("scenes", key)) is None:
            rng = np.random.default_rng(start)
            made = [
                (scene := make(rng), _view(scene, close, views, rng)) for close, make in plan[start : start + _CHUNK]
            ]
            samples = _encode(made, encoder)
            stored = {f"{n} {part}": value for n, own in enumerate(samples) for part, value in own._asdict().items()}
            cache.put("scenes", key, {name: value.contiguous().clone() for name, value in stored.items()})
        count = len(stored) // len(Sample._fields)
        return [Sample(*(stored[f"{n} {part}"] for part in Sample._fields)) for n in range(count)]

    by_grid = defaultdict(list)
    for samples in in_parallel(chunk, range(0, len(plan), _CHUNK), "Making scenes"):
        for sample in samples:
            by_grid[sample.pixels.shape[2], sample.pixels.shape[1]].append(sample)
    return dict(by_grid)


def _view(scene: Scene, close: bool, views: ViewConfig, rng: Random) -> View:
    if not close:
        return views.whole()
    instances = np.asarray(scene.instances)
    clothes = Frame.around(((instances > 0) & (instances != WEARER)).astype(np.float32))
    return views.close(scenes.jittered(clothes, rng, -0.04, 0.06), scene.image.size)


def _encode(made: list[tuple[Scene, View]], encoder: EncoderConfig) -> list[Sample]:
    samples = []
    for grid in sorted({view.grid for _, view in made}):
        group = [(scene, view) for scene, view in made if view.grid == grid]
        encoded = frozen_encoder(encoder).photos(to_pixels([view.crop(s.image, encoder.patch) for s, view in group]))
        for (scene, view), regions in zip(group, encoded.regions, strict=True):
            classes = torch.full((256,), GROUND, dtype=torch.uint8)
            classes[1 : len(scene.types) + 1], classes[WEARER] = torch.tensor(scene.types), PERSON
            labels = scene.instances or Image.new("L", scene.image.size)
            instances = torch.tensor(np.asarray(view.crop(labels, resample=Image.Resampling.NEAREST)))
            main, masked = torch.tensor(0 if scene.main is None else scene.main + 1), scene.instances is not None
            pixels = to_pixels([view.crop(scene.image)])[0]
            samples.append(Sample(regions, pixels, instances, classes, main, torch.tensor(masked)))
    return samples
