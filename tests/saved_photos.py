"""One photo, saved in each of the ways that people save photos."""

import numpy as np
from PIL import Image, ImageCms

from fashion_demo.photos import load_photo
from tests.running import photo

CLEAN = load_photo(photo("navy-breton-top")).image
GREY = CLEAN.convert("L")


def _rotated(path, **options):
    exif = Image.Exif()
    exif[0x0112] = 6
    exif.get_ifd(0x8825)[2] = (51.0, 30.0, 0.0)  # GPS latitude
    CLEAN.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif, **options)


def _transparent(path):
    pixels = np.array(CLEAN.convert("RGBA"))
    pixels[(pixels == 255).all(axis=2)] = 0  # black underneath, as cut-out tools leave it
    Image.fromarray(pixels).save(path)


def _huge(path):
    scale = (48e6 / (CLEAN.width * CLEAN.height)) ** 0.5
    CLEAN.resize((round(scale * CLEAN.width), round(scale * CLEAN.height))).save(path, quality=92)


def _profiled(path):
    CLEAN.save(path, icc_profile=ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())


SAVERS = {
    "rotated.jpg": lambda path: _rotated(path, quality=97, subsampling=0),
    "rotated.png": _rotated,
    "transparent.png": _transparent,
    "cmyk.jpg": lambda path: CLEAN.convert("CMYK").save(path, quality=97),
    "48 megapixels.jpg": _huge,
    "IMG_0001.HEIC": lambda path: CLEAN.save(path, "HEIF", quality=95),
    "photo.avif": lambda path: CLEAN.save(path, quality=95),
    "really a png.jpg": lambda path: CLEAN.save(path, "PNG"),
    "marinière été.png": _profiled,
}


def save(name, folder):
    SAVERS[name](folder / name)
    return folder / name


def save_sixteen_bit(folder):
    Image.fromarray(np.asarray(GREY).astype(np.uint16) * 257).save(folder / "16-bit.png")
    return folder / "16-bit.png"
