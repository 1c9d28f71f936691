import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fashion_demo import InputError
from fashion_demo.backbone.cutouts import clean_cutout
from fashion_demo.photos import WORKING_SIDE, load_photo
from tests import saved_photos
from tests.running import ROOT, photo
from tests.saved_photos import CLEAN, GREY, SAVERS


def difference(image, reference):
    small = (np.asarray(one.convert("RGB").resize((60, 80)), dtype=float) for one in (image, reference))
    return np.abs(np.subtract(*small)).mean()


@pytest.mark.parametrize("name", SAVERS)
def test_a_photo_as_people_save_it_scores_as_the_clean_one(name, tmp_path, stylist, wardrobe):
    path = saved_photos.save(name, tmp_path)
    image = load_photo(path).image
    assert difference(image, CLEAN) < 1.5
    assert not image.info
    others = [wardrobe["blue-straight-jeans"], wardrobe["red-court-shoes"]]
    saved, clean = (stylist.score([stylist.item(source), *others]) for source in (path, CLEAN))
    assert saved.score == pytest.approx(clean.score, abs=4)


def test_sixteen_bit_greys_stay_grey(tmp_path):
    assert difference(load_photo(saved_photos.save_sixteen_bit(tmp_path)).image, GREY) == 0


def test_an_open_image_is_turned_upright_and_left_unchanged(tmp_path):
    with Image.open(saved_photos.save("rotated.png", tmp_path)) as image:
        assert load_photo(image).digest == load_photo(CLEAN).digest
        assert image.size == CLEAN.size[::-1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"name,price\n", "not a photo"), (photo("grey-hoodie").read_bytes()[:2000], "cut off")],
    ids=["empty", "text", "cut off"],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.jpg").write_bytes(content)
    with pytest.raises(InputError, match=rf"^bad\.jpg .*{cause}"):
        load_photo(tmp_path / "bad.jpg")


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_past_the_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 12_000, 12_000, 8, 6, 0, 0, 0))
    (tmp_path / "vast.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(9))))
    with (tmp_path / "heavy.jpg").open("wb") as file:
        file.truncate(5_000_000_000)
    script = f"""
import resource
from fashion_demo.photos import InputError, load_photo
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000, 400_000_000))
for name in ("vast.png", "heavy.jpg"):
    try: load_photo({str(tmp_path)!r} + "/" + name)
    except InputError as error: print(error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=30, cwd=ROOT)
    assert "vast.png has more than 120 megapixels" in result.stdout
    assert "heavy.jpg is larger than 100 MB" in result.stdout
    assert not result.stderr


@given(
    st.integers(16, 1500), st.integers(40, 1500), st.sampled_from(["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16"])
)
def test_any_size_and_mode_becomes_rgb_of_the_same_shape(width, height, mode):
    image = load_photo(Image.new(mode, (width + 20, height))).image
    assert image.mode == "RGB"
    assert max(image.size) <= WORKING_SIDE
    assert image.width / image.height == pytest.approx((width + 20) / height, rel=0.04)


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "HEIF", "AVIF"]), st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_loads_or_raises_an_input_error(tmp_path_factory, format_, place, noise, cut):
    content = io.BytesIO()
    CLEAN.resize((48, 64)).save(content, format_)
    whole = content.getvalue()
    at = round(place * len(whole))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(whole[:at] + noise + (b"" if cut else whole[at + len(noise) :]))
    try:
        assert load_photo(path).image.mode == "RGB"
    except InputError as error:
        assert str(error).startswith("damaged ")


def test_a_piece_is_cut_out_only_from_a_plain_backdrop():
    coat = load_photo(photo("camel-wool-coat")).image
    cutout = clean_cutout(coat)
    assert cutout.getpixel((0, 0))[3] == 0
    assert cutout.getpixel((cutout.width // 2, cutout.height // 2))[3] == 255
    assert clean_cutout(Image.blend(coat, Image.effect_noise(coat.size, 90).convert("RGB"), 0.4)) is None
