"""The one photo loader: a photo as people save it becomes an upright sRGB image of a workable size."""

import hashlib
import io
import math
import os
import threading
import warnings
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError
lazy import tifffile

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_MEGABYTES, MAX_MEGAPIXELS

pillow_heif.register_heif_opener()
# Pillow warns of photos that are within our own limit, and of larger ones just before we refuse them.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
SUFFIXES = frozenset(suffix for suffix, format_ in Image.registered_extensions().items() if format_ in FORMATS)
MIN_SIDE = 16
WORKING_SIDE = 768  # enough for the page and for a crop of a small piece

_MOST_BYTES = 1.2e9  # of memory to read one photo
_LARGE_BYTES = 1e8  # photos that need more are read one at a time
_LARGE_PHOTO_TURN = threading.RLock()
_SRGB = ImageCms.createProfile("sRGB")
_TOO_MANY_PIXELS = f"has more than {MAX_MEGAPIXELS} megapixels. Save a smaller copy."


@dataclass(frozen=True, eq=False)
class Photo:
    """Equal to any other with the same pixels, whatever its name."""

    name: str
    image: Image.Image = field(repr=False)

    @cached_property
    def digest(self) -> str:
        """Names the content, whatever file it came from."""
        return hashlib.sha256(repr(self.image.size).encode() + self.image.tobytes()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Photo) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)


type PhotoSource = str | os.PathLike[str] | Image.Image | Photo


def load_photo(source: PhotoSource, name: str | None = None) -> Photo:
    """Read a path or a PIL image, or raise `InputError` with the file's name and the cause."""
    if isinstance(source, Photo):
        return source
    if not isinstance(source, str | os.PathLike | Image.Image):
        raise InputError(f"A photo must be a path or a PIL image, not {type(source).__name__}.")
    path = getattr(source, "filename", "") if isinstance(source, Image.Image) else source
    name = name or Path(path).name or "The photo"
    try:
        if isinstance(source, Image.Image):
            _check_size(source.size)
            image = _standardise(source)
        else:
            image = _read(Path(source))
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name} {_TOO_MANY_PIXELS}") from None
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is not a photo, or its start is damaged. Use JPEG, PNG, WebP, HEIC or AVIF."
        ) from None
    except FileNotFoundError:
        raise InputError(f"{name} was not found at {path}.") from None
    except PermissionError:
        raise InputError(f"{name} cannot be opened: permission denied.") from None
    except MemoryError:
        raise InputError(f"{name} is too large for the memory that is free. Save a smaller copy.") from None
    except Exception as error:  # each decoder has its own
        raise InputError(f"{name} is cut off or damaged. Save or send it again.") from error
    return Photo(name, image)


def _read(path: Path) -> Image.Image:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("is a folder or a device, not a photo.")
    if size == 0:
        raise InputError("is empty. Save or send it again.")
    if size > MAX_MEGABYTES * 1e6:
        raise InputError(f"is larger than {MAX_MEGABYTES} MB. Save a smaller copy.")
    with _turn_if_large(4 * size):  # some decoders hold copies of the file
        try:
            image = Image.open(path, formats=FORMATS)
        except UnidentifiedImageError:
            return _read_float_colour_tiff(path)
        with closing(image):
            _check_size(image.size)
            with _room_to_decode(image.size, _bytes_per_pixel(image)), closing(image):  # freed before the next turn
                image.draft(None, _working_size(image.size))  # a JPEG then decodes at down to an eighth of its size
                return _standardise(image)


def _read_float_colour_tiff(path: Path) -> Image.Image:
    """What photo editors call a 32-bit TIFF, which Pillow does not open."""
    try:
        tiff = tifffile.TiffFile(path)
    except tifffile.TiffFileError:
        raise UnidentifiedImageError from None
    with tiff:
        page = tiff.pages.first
        if page.sampleformat != tifffile.SAMPLEFORMAT.IEEEFP or page.photometric != tifffile.PHOTOMETRIC.RGB:
            raise UnidentifiedImageError
        _check_size(size := (page.imagewidth, page.imagelength))
        with _room_to_decode(size, 3 * page.nbytes / math.prod(size)):
            try:
                levels = np.moveaxis(page.asarray(maxworkers=1), page.axes.index("S"), -1)
            except ValueError, ImportError, NotImplementedError:
                raise InputError("is a 32-bit TIFF that is compressed or damaged. Save it with 8 or 16 bits.") from None
            has_alpha = page.extrasamples[:1] in ((1,), (2,))
            image = Image.fromarray(_to_bytes(levels[..., : 3 + has_alpha]))
            image.getexif()[ExifTags.Base.Orientation] = int(page.tags.valueof("Orientation", 1))
            return _standardise(image)


def _check_size(size: tuple[int, int]) -> None:
    if math.prod(size) > MAX_MEGAPIXELS * 1e6:
        raise InputError(_TOO_MANY_PIXELS)
    if min(_working_size(size)) < MIN_SIDE:
        raise InputError(f"is too small or narrow to show a piece ({size[0]} × {size[1]} pixels).")


def _bytes_per_pixel(image: Image.Image) -> int:
    """The most memory that reading a file of this kind was measured to take."""
    match image.format:
        case "JPEG" | "MPO":
            return 9 if image.info.get("progressive") else 3
        case "HEIF":
            from_a_phone = (image.mode, image.info.get("bit_depth"), image.info.get("chroma")) == ("RGB", 8, 420)
            return 8 if from_a_phone else 21
        case "AVIF":
            return 20
        case "WEBP":
            return 16 if getattr(image, "is_animated", False) else 12
        case "TIFF":
            return 12
    return 5


def _room_to_decode(size: tuple[int, int], bytes_per_pixel: float) -> AbstractContextManager[object]:
    if math.prod(size) > (most := _MOST_BYTES / bytes_per_pixel):
        raise InputError(f"has more than {most // 1e6:.0f} megapixels, the most for its format. Save it as a JPEG.")
    return _turn_if_large(math.prod(size) * bytes_per_pixel)


def _turn_if_large(memory: float) -> AbstractContextManager[object]:
    return _LARGE_PHOTO_TURN if memory > _LARGE_BYTES else nullcontext()


def _working_size(size: tuple[int, int]) -> tuple[int, int]:
    scale = WORKING_SIDE / max(WORKING_SIDE, *size)
    return round(size[0] * scale), round(size[1] * scale)


def _standardise(given: Image.Image) -> Image.Image:
    image, profile = _shrunk(given), given.info.get("icc_profile")
    image.getexif()[ExifTags.Base.Orientation] = given.getexif().get(ExifTags.Base.Orientation, 1)
    ImageOps.exif_transpose(image, in_place=True)
    image = image.resize(_working_size(image.size), Image.Resampling.BICUBIC)
    alpha = image.getchannel("A") if image.has_transparency_data else None
    colours = _to_srgb(image.convert(image.mode.removesuffix("A")), profile)
    canvas = Image.new("RGB", image.size, "white")  # a new image also leaves EXIF and GPS data behind
    canvas.paste(colours, mask=alpha)
    return canvas


def _shrunk(image: Image.Image) -> Image.Image:
    """An eight-bit copy near the working size, made a strip at a time so that no large copy is held."""
    image = _eight_bit(image) if image.mode in ("F", "I") else image  # their white depends on the whole
    factor = max(1, max(image.size) // (2 * WORKING_SIDE))
    mode, step = _eight_bit(image.crop((0, 0, 1, 1))).mode, 64 * factor
    small = Image.new(mode, (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, step):
        strip = _eight_bit(image.crop((0, top, image.width, min(top + step, image.height))))
        small.paste(strip.reduce(factor), (0, top // factor))
    return small


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image as L, LA, RGB, RGBA or CMYK."""
    if image.mode == "F" or image.mode.startswith("I"):  # Pillow's own conversion clips these to black or white
        levels = np.asarray(image)
        grey = Image.fromarray(_to_bytes(levels))
        if "transparency" in image.info:
            grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
        return grey
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("L", "LA") else "RGBA"
    else:
        mode = image.mode if image.mode in ("L", "CMYK") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _to_bytes(levels: NDArray[Any]) -> NDArray[np.uint8]:
    """Deep pixels as 0 to 255, a strip at a time so that no wide copy of them is made."""
    strips = [slice(top, top + 64) for top in range(0, len(levels), 64)]
    if levels.dtype.kind == "u":
        white = 65535.0
    else:  # a file does not say what its white is, and highlights may pass it
        brightest = max(np.max(levels[strip], where=np.isfinite(levels[strip]), initial=0) for strip in strips)
        white = next((usual for usual in (1, 255, 65535) if float(brightest) <= 4 * usual), float(brightest))
    result = np.empty(levels.shape, np.uint8)
    for strip in strips:
        result[strip] = np.nan_to_num(levels[strip].astype(np.float32) * (255 / white)).clip(0, 255).round()
    return result


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    try:
        converted = profile and ImageCms.profileToProfile(image, io.BytesIO(profile), _SRGB, outputMode="RGB")
    except ImageCms.PyCMSError:  # viewers ignore a broken profile, so this is the photo that the user saw
        converted = None
    return converted or image.convert("RGB")
