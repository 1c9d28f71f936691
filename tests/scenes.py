"""Photos as a stylist would take them, made from the starter drawings."""

import numpy as np
from PIL import Image, ImageOps

from fashion_demo.photos import load_photo
from fashion_demo.training.segmenter.backdrops import drawn_backdrop
from fashion_demo.training.segmenter.studio import studio_mask
from tests.running import photo


def lifted(name):
    """With transparency that comes from the drawing's plain ground, and not from the segmenter."""
    item = load_photo(photo(name)).image
    item.putalpha(studio_mask(item))
    return item.crop(item.getbbox())


def flat_lay(*names, seed=2):
    """The items side by side on a floor, and the true mask of each."""
    floor, masks = drawn_backdrop((300 * len(names), 400), np.random.default_rng(seed)), []
    for number, name in enumerate(names):
        item = ImageOps.contain(lifted(name), (260, 340))
        corner, mask = (300 * number + 150 - item.width // 2, 200 - item.height // 2), Image.new("L", floor.size)
        floor.paste(item, corner, item)
        mask.paste(item.getchannel("A"), corner)
        masks.append(np.asarray(mask) > 127)
    return floor, masks


def iou(mask, truth):
    found = np.asarray(Image.fromarray(mask).resize(truth.shape[::-1], Image.Resampling.BILINEAR)) > 0.5
    return (found & truth).sum() / (found | truth).sum()
