import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from fashion_demo import InputError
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


@pytest.mark.parametrize("white", [1, 255, 65535])
@pytest.mark.parametrize("clean", [GREY, CLEAN], ids=["grey", "colour"])
def test_a_float_tiff_is_read_right_whatever_its_white(tmp_path, clean, white):
    levels = np.asarray(clean, np.float32) / 255 * white
    levels[0, 0], levels[0, 1] = 1.5 * white, np.inf  # highlights, on the white backdrop
    turned = [(0x0112, "H", 1, 6)]
    kind = "rgb" if clean.mode == "RGB" else "minisblack"
    tifffile.imwrite(tmp_path / "float.tif", np.rot90(levels), photometric=kind, compression="zlib", extratags=turned)
    assert load_photo(tmp_path / "float.tif") == load_photo(clean)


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


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_the_largest_photos_all_at_once_are_read_under_a_cap_on_memory(tmp_path):
    for name, depth, colour_type, row_bytes, clear in (("grey", 16, 0, 24_000, 2), ("rgb", 8, 2, 36_000, 6)):
        packer = zlib.compressobj(1)
        rows = b"".join(packer.compress(bytes(1 + row_bytes)) for _ in range(10_000)) + packer.flush()
        header = chunk(b"IHDR", struct.pack(">IIBBBBB", 12_000, 10_000, depth, colour_type, 0, 0, 0))
        content = header + chunk(b"tRNS", bytes(clear)) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
        (tmp_path / f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + content)
    script = f"""
import concurrent.futures, pathlib, resource
from fashion_demo.photos import load_photo
resource.setrlimit(resource.RLIMIT_DATA, (800_000_000, 800_000_000))
photos = concurrent.futures.ThreadPoolExecutor().map(load_photo, pathlib.Path({str(tmp_path)!r}).iterdir())
print([(photo.image.size, photo.image.getpixel((0, 0))) for photo in photos])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120, cwd=ROOT)
    assert result.stdout.strip() == str([((768, 640), (255, 255, 255))] * 2), result.stderr


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_format_that_is_costly_to_decode_has_a_lower_limit(tmp_path):
    Image.new("1", (11_000, 10_000)).save(tmp_path / "vast.tif", compression="group4")
    with pytest.raises(InputError, match="more than 100 megapixels, the most for its format"):
        load_photo(tmp_path / "vast.tif")


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_files_past_the_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path):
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
    st.integers(16, 1500),
    st.integers(40, 1500),
    st.sampled_from(["1", "L", "LA", "P", "RGB", "RGBA", "CMYK", "I;16", "I", "F"]),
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
