"""Training scenes: real ones varied, and flat-lays made by pasting items on other grounds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from fashion_demo.encoders.frames import Frame
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.segmenter import mannequins
from fashion_demo.training.segmenter.backdrops import drawn_backdrop, noise, studio_backdrop, to_image
from fashion_demo.training.segmenter.data import Scene

type Random = np.random.Generator

_SIZES = ((270, 360), (270, 360), (360, 270), (320, 320))
_SMALL = frozendict(accessories=0.55, bags=0.7, hats=0.6, jewellery=0.45, shoes=0.65, sunglasses=0.5)


def pick[T](choices: Sequence[T], rng: Random) -> T:
    return choices[int(rng.integers(len(choices)))]


def varied(scene: Scene, rng: Random, turn: float = 0.0) -> Scene:
    """Mirrored half of the time, in other light, and turned on its side with the chance `turn`."""
    steps = [Image.Transpose.FLIP_LEFT_RIGHT] * int(rng.random() < 0.5)
    steps += [Image.Transpose(int(rng.integers(2, 5)))] * int(rng.random() < turn)
    image, instances = scene.image, scene.instances
    for step in steps:
        image, instances = image.transpose(step), instances and instances.transpose(step)
    if rng.random() < 0.3:
        bands = image.split()
        image = Image.merge("RGB", [bands[n] for n in rng.permutation(3)])
    return replace(scene, image=ImageEnhance.Brightness(image).enhance(rng.uniform(0.8, 1.15)), instances=instances)


def cropped(scene: Scene, frame: Frame) -> Scene:
    frame = frame.clipped()
    size = max(8, round(frame.width * scene.image.width)), max(8, round(frame.height * scene.image.height))
    instances = scene.instances and frame.crop(scene.instances, size, Image.Resampling.NEAREST)
    return replace(scene, image=frame.crop(scene.image, size), instances=instances)


def jittered(frame: Frame, rng: Random, low: float, high: float) -> Frame:
    """With each edge moved outwards by between these shares of the frame."""
    moves = rng.uniform(low, high, 4) * (-frame.width, -frame.height, frame.width, frame.height)
    return Frame(*np.add(frame, moves))


def close_up(scene: Scene, rng: Random) -> Scene:
    """One item of a worn outfit with parts of the others, as a shop would show it."""
    instances = np.asarray(scene.instances)
    areas = np.bincount(instances.ravel(), minlength=256)[1 : len(scene.types) + 1] ** 0.8
    main = int(rng.choice(len(areas), p=areas / areas.sum()))
    frame = Frame.around((instances == main + 1).astype(np.float32)).padded(scene.image.size, 0, 1.7)
    return cropped(replace(scene, main=main), jittered(frame, rng, -0.03, 0.25 if rng.random() < 0.6 else 0.5))


def in_studio(scene: Scene, rng: Random) -> Scene:
    """The wearer before a plain wall."""
    alpha = Image.fromarray(np.asarray(scene.instances) > 0).convert("L").filter(ImageFilter.GaussianBlur(0.6))
    return replace(scene, image=Image.composite(scene.image, studio_backdrop(scene.image.size, rng), alpha))


def on_mannequin(scene: Scene, rng: Random) -> Scene:
    image, mask = mannequins.worn(scene.item(0), rng)
    return Scene(image, mask.point(lambda level: level > 127), scene.types, 0)


def ground_of(scene: Scene, rng: Random) -> Image.Image | None:
    """The largest part of a real photo that has nothing of its items or their wearer, of a few tried."""
    taken = np.asarray(scene.instances) > 0
    corners = np.sort(rng.random((60, 2, 2)), axis=1) * taken.shape[::-1]
    boxes = sorted(corners.reshape(-1, 4).astype(int).tolist(), key=lambda box: -min(box[2] - box[0], box[3] - box[1]))
    for left, top, right, bottom in boxes:
        if min(right - left, bottom - top) >= 36 and not taken[top:bottom, left:right].any():
            return scene.image.crop((left, top, right, bottom))
    return None


def backdrop(grounds: Sequence[Image.Image], rng: Random) -> Image.Image:
    size = pick(_SIZES, rng)
    if not grounds or rng.random() < 0.5:
        return drawn_backdrop(size, rng)
    ground = np.asarray(ImageOps.scale(pick(grounds, rng), rng.uniform(1, 2.5)))
    return Image.fromarray(np.pad(ground, ((0, size[1]), (0, size[0]), (0, 0)), "symmetric")[: size[1], : size[0]])


def flat_lay(scenes: Sequence[Scene], ground: Image.Image, rng: Random, fade: bool = False) -> Scene:
    """Each scene's first item laid on the ground, side by side and sometimes overlapping."""
    image, instances = ground.copy(), Image.new("L", ground.size)
    for number, (scene, place) in enumerate(zip(scenes, _places(len(scenes), ground.size, rng), strict=True), start=1):
        item = scene.item(0).rotate(rng.normal(0, 7) * (rng.random() < 0.7), Image.Resampling.BILINEAR, expand=True)
        item = _faded(item, rng) if fade else item
        fill = rng.uniform(0.5, 1) if len(scenes) == 1 else rng.uniform(0.8, 1.2)
        fill *= rng.uniform(_SMALL.get(TYPES[scene.types[0]], 1), 1)
        scale = fill * min(place.width * image.width / item.width, place.height * image.height / item.height)
        item = item.resize((max(2, round(scale * item.width)), max(2, round(scale * item.height))))
        room = np.multiply((place.width, place.height), image.size) - item.size
        left, top = map(int, np.multiply(place[:2], image.size) + room * rng.uniform(0.15, 0.85, 2))
        alpha = item.getchannel("A")
        shadow, depth = ImageOps.expand(alpha, 8).filter(ImageFilter.GaussianBlur(rng.uniform(1, 4))), rng.random() ** 2
        shift = (rng.integers(-4, 5, 2) - 8).tolist()
        image.paste(
            "black", (left + shift[0], top + shift[1]), shadow.point(np.arange(256) * depth * (0.2 if fade else 0.5))
        )
        image.paste(item, (left, top), item)
        instances.paste(number, (left, top), alpha.point(lambda level: 255 * (level > 127)))
    return Scene(image, instances, tuple(scene.types[0] for scene in scenes), 0 if len(scenes) == 1 else None)


def unevenly_lit(scene: Scene, rng: Random) -> Scene:
    light = (
        rng.uniform(0.85, 1.05)
        + 0.05 * noise(scene.image.size, 3, 3, rng)
        + rng.normal(0, 0.015) * np.array([1, 0, -1])
    )
    return replace(scene, image=to_image(np.asarray(scene.image) * light.astype(np.float32)))


def _places(count: int, size: tuple[int, int], rng: Random) -> list[Frame]:
    """The ground cut into so many boxes, the largest in two each time."""
    places = [Frame(0.03, 0.03, 0.97, 0.97)]
    while len(places) < count:
        old, share = places.pop(int(np.argmax([box.width * box.height for box in places]))), rng.uniform(0.4, 0.6)
        if old.width * size[0] * rng.uniform(0.9, 1.5) > old.height * size[1]:
            cut = old.left + share * old.width
            places += [old._replace(right=cut), old._replace(left=cut)]
        else:
            cut = old.top + share * old.height
            places += [old._replace(bottom=cut), old._replace(top=cut)]
    return [places[n] for n in rng.permutation(count)]


def _faded(item: Image.Image, rng: Random) -> Image.Image:
    """As if it were white. White on white is the case that a backdrop's colour gives no masks for."""
    grey, alpha = np.asarray(item.convert("L"), dtype=np.float32), item.getchannel("A")
    inner = np.asarray(alpha.filter(ImageFilter.MinFilter(3))) > 127
    levels = grey[inner] if inner.any() else grey
    folds = ((grey - np.median(levels)) / (levels.std() + 2)).clip(-4, 1) * inner - 1.5 * rng.random() * ~inner
    white = to_image(rng.uniform(222, 250) + rng.uniform(3, 9) * folds[..., None] + rng.normal(0, 3, 3))
    white.putalpha(alpha)
    return white
