"""The one photo loader: a photo as people save it becomes an upright sRGB image of a workable size."""

import hashlib
import io
import os
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_MEGABYTES, MAX_MEGAPIXELS

pillow_heif.register_heif_opener()
# Pillow warns of photos that are within our own limit, and of larger ones just before we refuse them.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "GIF", "BMP")
SUFFIXES = frozenset(suffix for suffix, format_ in Image.registered_extensions().items() if format_ in FORMATS)
MIN_SIDE = 16
WORKING_SIDE = 768  # enough for the page and for a crop of a small piece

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


PhotoSource = str | os.PathLike[str] | Image.Image | Photo


def load_photo(source: PhotoSource, name: str | None = None) -> Photo:
    """Read a path or a PIL image, or raise `InputError` with the file's name and the cause."""
    if isinstance(source, Photo):
        return source
    if not isinstance(source, str | os.PathLike | Image.Image):
        raise InputError(f"A photo must be a path or a PIL image, not {type(source).__name__}.")
    path = getattr(source, "filename", "") if isinstance(source, Image.Image) else source
    name = name or Path(path).name or "The photo"
    try:
        image = _standardise(source) if isinstance(source, Image.Image) else _read(Path(source))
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
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:  # each decoder has its own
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
    with Image.open(path, formats=FORMATS) as image:
        _check_size(image)
        image.draft(None, _working_size(image))  # a JPEG then decodes at down to an eighth of its size
        return _standardise(image)


def _check_size(image: Image.Image) -> None:
    if image.width * image.height > MAX_MEGAPIXELS * 1e6:
        raise InputError(_TOO_MANY_PIXELS)
    if min(_working_size(image)) < MIN_SIDE:
        raise InputError(f"is too small or narrow to show a piece ({image.width} × {image.height} pixels).")


def _working_size(image: Image.Image) -> tuple[int, int]:
    scale = WORKING_SIDE / max(WORKING_SIDE, *image.size)
    return round(image.width * scale), round(image.height * scale)


def _standardise(source: Image.Image) -> Image.Image:
    _check_size(source)
    image = _eight_bit(ImageOps.exif_transpose(source))
    image = image.resize(_working_size(image), Image.Resampling.BICUBIC, reducing_gap=2.0)
    alpha = image.getchannel("A") if image.has_transparency_data else None
    colours = _to_srgb(image.convert(image.mode.removesuffix("A")), source.info.get("icc_profile"))
    canvas = Image.new("RGB", image.size, "white")  # a new image also leaves EXIF and GPS data behind
    canvas.paste(colours, mask=alpha)
    return canvas


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image as L, LA, RGB, RGBA or CMYK."""
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16-bit greys to white
        levels = np.asarray(image)
        grey = Image.fromarray((levels / 257).round().clip(0, 255).astype(np.uint8))
        if "transparency" in image.info:
            grey.putalpha(Image.fromarray(levels != image.info["transparency"]))
        return grey
    if image.has_transparency_data:
        return image.convert("LA" if image.mode in ("L", "LA") else "RGBA")
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    try:
        converted = profile and ImageCms.profileToProfile(image, io.BytesIO(profile), _SRGB, outputMode="RGB")
    except ImageCms.PyCMSError:  # viewers ignore a broken profile, so this is the photo that the user saw
        converted = None
    return converted or image.convert("RGB")
