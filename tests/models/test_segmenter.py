import io

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image, ImageDraw
from sklearn.datasets import load_sample_image

from fashion_demo import InputError
from fashion_demo.catalog import read_catalog
from fashion_demo.encoders.frames import Frame
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.segmenter.areas import separated, without_specks
from fashion_demo.segmenter.cutouts import cut_out
from fashion_demo.segmenter.decoder import PERSON, Decoded
from fashion_demo.segmenter.parts import find_parts
from fashion_demo.training.segmenter.backdrops import drawn_backdrop
from fashion_demo.training.segmenter.mannequins import worn
from tests.running import photo
from tests.scenes import flat_lay, iou, lifted

LAID = {"navy-blazer": "outerwear", "blue-straight-jeans": "bottoms", "tan-ankle-boots": "shoes"}


@pytest.mark.xfail(reason="It learnt from photos only, and takes four drawn tops for dresses or coats.")
def test_the_starter_wardrobes_types_are_detected(stylist):
    items = read_catalog(STARTER_WARDROBE).pieces.values()
    wrong = [item.id for item in items if stylist.item(item.image).type != item.type]
    assert len(wrong) <= 1, wrong


@pytest.mark.parametrize(("name", "seed"), [("navy-blazer", 3), ("tan-ankle-boots", 1), ("blue-straight-jeans", 2)])
def test_an_item_is_cut_from_a_floor_and_scores_as_in_the_studio(stylist, wardrobe, name, seed):
    scene, (truth,) = flat_lay(name, seed=seed)
    item, studio, top = stylist.item(scene), stylist.item(photo(name)), wardrobe["white-t-shirt"]
    assert iou(item.mask, truth) > 0.93 and item.type == studio.type
    assert stylist.score([item, top]).score == pytest.approx(stylist.score([studio, top]).score, abs=5)
    cutout = cut_out(scene, item.mask)
    alpha = np.asarray(cutout.getchannel("A"))
    assert alpha[0, 0] == 0 and alpha.max() == 255 and 0 < ((alpha > 0) & (alpha < 255)).mean() < 0.15
    assert cutout.width < scene.width and cutout.height < scene.height


def test_a_flat_lay_is_split_and_each_item_can_be_asked_for(stylist):
    scene, truths = flat_lay(*LAID)
    found = {item.type: item for item in stylist.pieces(scene)}
    assert sorted(found) == sorted(LAID.values())
    for type_, truth in zip(LAID.values(), truths, strict=True):
        item = stylist.item(scene, type_)
        assert iou(item.mask, truth) > 0.8
        assert item.digest == found[type_].digest == stylist.item(scene, type_, mask=item.mask).digest
        regions = stylist.explain(item, [item]).regions
        columns = np.flatnonzero(truth.any(axis=0)) * regions.shape[1] // truth.shape[1]
        assert regions[:, columns[0] - 2 : columns[-1] + 3].sum() > 0.9
    assert not stylist.score(found.values()).problems  # three items of one photo are not "the same piece"


def test_two_of_one_type_are_two_items(stylist):
    assert [item.type for item in stylist.pieces(flat_lay("black-roll-neck", "red-checked-shirt")[0])] == ["tops"] * 2


def boxes(*corners):
    mask = torch.zeros(100, 100)
    for left, top, right, bottom in corners:
        mask[top:bottom, left:right] = 1
    return mask


@pytest.mark.parametrize(
    ("type_", "corners", "areas"),
    [
        ("tops", [(0, 0, 40, 40), (40, 20, 50, 22), (50, 0, 90, 40)], [1610, 1610]),  # their sleeves touch
        ("bottoms", [(0, 0, 40, 20), (0, 20, 15, 90), (25, 20, 40, 90)], [2900]),
        ("shoes", [(0, 0, 10, 30), (14, 0, 24, 30)], [600]),
        ("shoes", [(0, 0, 10, 30), (14, 0, 24, 30), (60, 60, 70, 80), (74, 60, 84, 80)], [400, 600]),
        ("jewellery", [(0, 0, 10, 10), (80, 0, 90, 10)], [200]),
    ],
)
def test_one_mask_over_two_items_is_parted(type_, corners, areas):
    assert sorted(separated(boxes(*corners), type_).sum(dim=(1, 2)).tolist()) == areas


def test_a_speck_of_floor_is_left_out():
    assert without_specks(boxes((0, 0, 40, 40), (60, 60, 66, 66))).equal(boxes((0, 0, 40, 40)))


@given(st.integers(0, 10_000), st.floats(-8, 8), st.booleans())
def test_whatever_the_decoder_says_no_pixel_is_in_two_items(seed, clothes, worn):
    generator = torch.Generator().manual_seed(seed)

    def blobs(channels, side):
        coarse = 4 * torch.randn(1, channels, 3, 3, generator=generator)
        return torch.nn.functional.interpolate(coarse, side, mode="bilinear")[0]

    classes = blobs(PERSON + 1, 12)
    classes[PERSON] = -30
    decoded = Decoded(classes, blobs(1, 12)[0], blobs(4, 12), blobs(4, 24), blobs(1, 48)[0] + clothes)
    parts = find_parts(decoded, Frame(), (60, 40), worn)
    assert parts.masks.shape == (len(parts.types), 60, 40) and parts.types.isfinite().all()
    assert (parts.masks > 127).sum(dim=0).max() <= 1


def test_a_wearers_face_is_left_out(stylist):
    scene, mask = worn(lifted("green-polka-dot-dress"), np.random.default_rng(0))
    found, neck = stylist.item(scene, "all-body").mask, mask.getbbox()[1] / mask.height
    assert iou(found, np.asarray(mask) > 127) > 0.85
    assert found[: round(0.85 * neck * len(found))].max() == 0


def chart():
    (figure := Figure()).subplots().plot([1, 4, 2, 5])
    figure.savefig(content := io.BytesIO())
    return Image.open(content)


def letter():
    ImageDraw.Draw(page := Image.new("RGB", (400, 500), "white")).text(
        (30, 30), "Dear Ada, thank you for the order.\n" * 25, "black"
    )
    return page


NO_CLOTHES = {
    "blank": lambda: Image.new("RGB", (300, 400), "white"),
    "black": lambda: Image.new("RGB", (300, 400)),
    "floor": lambda: drawn_backdrop((300, 400), np.random.default_rng(0)),
    "sheet": lambda: drawn_backdrop((300, 400), np.random.default_rng(1)),
    "carpet": lambda: drawn_backdrop((300, 400), np.random.default_rng(4)),
    "building": lambda: Image.fromarray(load_sample_image("china.jpg")),
    "flower": lambda: Image.fromarray(load_sample_image("flower.jpg")),
    "chart": chart,
    "letter": letter,
}


@pytest.mark.parametrize("name", NO_CLOTHES)
def test_a_photo_with_no_clothes_is_refused_unless_she_gives_its_type(stylist, name):
    for ask in (stylist.item, stylist.pieces):
        with pytest.raises(InputError, match="no clothes"):
            ask(NO_CLOTHES[name]())
    item = stylist.item(NO_CLOTHES[name](), "scarf")
    assert item.type == "scarves" and item.mask.max() > 0.5


def test_a_tap_adds_an_item_and_another_takes_it_away(stylist):
    scene, (blazer, jeans) = flat_lay("navy-blazer", "blue-straight-jeans")
    row, column = np.argwhere(jeans)[jeans.sum() // 8]
    place = column / scene.width, row / scene.height
    both = stylist.retouch(scene, stylist.item(scene, "outerwear").mask, *place)
    assert iou(both, blazer | jeans) > 0.85
    assert iou(stylist.retouch(scene, both, *place), blazer) > 0.85
    assert iou(stylist.retouch(scene, np.ones((1, 1)), 0.01, 0.01), blazer | jeans) > (blazer | jeans).mean() + 0.1


@pytest.mark.parametrize("mask", [np.zeros((4, 4)), np.full((4, 4), 255), np.ones(4), "all", [[np.nan]]], ids=str)
def test_a_mask_that_is_none_is_refused(stylist, mask):
    with pytest.raises(InputError, match="mask"):
        stylist.item(photo("navy-blazer"), mask=mask)
