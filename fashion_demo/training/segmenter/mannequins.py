"""Shop photos of dresses put on a drawn figure, so that skin, hair and tights are not taken for the dress."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageOps

type Colour = tuple[int, ...]

_SKIN = np.array([(250, 220, 200), (228, 180, 150), (190, 135, 100), (95, 60, 42)])
_HAIR = np.array([(18, 14, 14), (40, 28, 22), (100, 62, 38), (205, 170, 110)])
_PIXELS = 72  # to a shoulder width, the unit of all lengths here
_ROOM = 3.4, 5.2  # across and down
_SHOULDERS = 1.7, 1.0  # their middle


def worn(dress: Image.Image, rng: np.random.Generator) -> tuple[Image.Image, Image.Image]:
    """From a dress with transparency: the picture, and the dress's mask in it."""
    dress = _to_scale(dress)
    wall = 255 - rng.choice([0, 0, 25, 90]) * (rng.random() + 0.3 * rng.random(3))
    figure = _Figure(tuple(wall.astype(int)))
    skin, hair = _between(_SKIN, rng), _between(_HAIR, rng)
    tights = skin if rng.random() < 0.7 else _between(_HAIR[:2], rng)
    shoes = tuple((rng.integers(256, size=3) // rng.integers(1, 6)).tolist())
    figure.limb(hair, 0.56, (0, -0.55), (0, rng.uniform(-0.4, 0.3)))
    for side in (-1, 1):
        foot, bend = side * rng.uniform(0.08, 0.35), rng.random() ** 6
        knee = (side * 0.1 + foot / 2, 2.6)
        figure.limb(tights, 0.23, knee, (foot, 3.7))
        figure.limb(tights, 0.32, (side * 0.16, 1.6), knee)
        figure.limb(shoes, 0.2, (foot, 3.72), (1.2 * foot, 3.9))
        elbow, hand = (side * (0.44 + 0.35 * bend), 0.95 - 0.2 * bend), (side * (0.5 - 0.3 * bend), 1.75 - 0.55 * bend)
        figure.limb(skin, 0.15, elbow, hand)
        figure.limb(skin, 0.2, (0, 0.1), (side * 0.33, 0.22), elbow)
    figure.limb(skin, 0.55, (0, 0.27), (0, 0.6))
    figure.limb(skin, 0.22, (0, -0.3), (0, 0.1))
    figure.limb(skin, 0.38, (0, -0.5), (0, -0.38))
    for side in (-1, 1):
        figure.limb(hair, 0.04, (side * 0.1, -0.48), (side * 0.05, -0.48))
    figure.limb((170, 70, 75), 0.04, (-0.04, -0.3), (0.04, -0.3))

    layer = Image.new("RGBA", figure.image.size)
    layer.paste(dress, (round(_PIXELS * _SHOULDERS[0] - dress.width / 2), round(_PIXELS * _SHOULDERS[1])))
    mask = layer.getchannel("A")
    scene = Image.composite(layer.convert("RGB"), figure.image.filter(ImageFilter.GaussianBlur(0.8)), mask)
    hem = _PIXELS * _SHOULDERS[1] + dress.height
    box = (0, 0, scene.width, min(scene.height, round(hem + _PIXELS * rng.uniform(0.3, 2.5))))
    return scene.crop(box), mask.crop(box)


class _Figure:
    def __init__(self, wall: Colour) -> None:
        self.image = Image.new("RGB", (round(_PIXELS * _ROOM[0]), round(_PIXELS * _ROOM[1])), wall)
        self._pen = ImageDraw.Draw(self.image)

    def limb(self, colour: Colour, width: float, *joints: tuple[float, float]) -> None:
        """A thick line with round ends, darker towards its edges."""
        points = [tuple(_PIXELS * np.add(joint, _SHOULDERS)) for joint in joints]
        for share, light in ((1, 0.8), (0.8, 0.92), (0.5, 1)):
            fill, radius = tuple(round(light * level) for level in colour), _PIXELS * width * share / 2
            self._pen.line(points, fill, round(2 * radius))
            for point in points:
                self._pen.circle(point, radius, fill)


def _to_scale(dress: Image.Image) -> Image.Image:
    """Sized by its width just below the shoulders, but to end between the thigh and the floor."""
    widths = (np.asarray(dress.getchannel("A")) > 127).sum(axis=1)
    length = np.clip(1.05 * dress.height / max(1, widths[: dress.height // 4 + 1].max()), 2.2, 3.7)
    return ImageOps.mirror(ImageOps.scale(dress, _PIXELS * length / dress.height))


def _between(colours: NDArray[np.int_], rng: np.random.Generator) -> Colour:
    place = rng.uniform(0, len(colours) - 1)
    return tuple(round(np.interp(place, range(len(colours)), levels)) for levels in colours.T)
