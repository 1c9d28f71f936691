"""Features of a whole data set, cut out and encoded as the app does it, and kept on disk."""

import hashlib
import io
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps

from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.features import Cutout, FeatureExtractor, Inputs
from fashion_demo.photos import Photo, load_photo
from fashion_demo.segmenter.cutouts import cut_out
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.progress import in_parallel, training_cache
from fashion_demo.training.segmenter.backdrops import drawn_backdrop

type Source = tuple[Path, str]  # a photo, and the type of its item
type Change = Callable[[Cutout, np.random.Generator], Image.Image]

_CHUNK = 64
_QUALITIES = 65, 92  # of a JPEG that is saved again


def resaved(image: Image.Image, quality: int = 75) -> Image.Image:
    content = io.BytesIO()
    image.save(content, "JPEG", quality=quality)
    return Image.open(content)


def as_jpeg(cutout: Cutout, rng: np.random.Generator) -> Image.Image:
    return resaved(cutout.photo.image, int(rng.integers(*_QUALITIES)))


def mirrored(cutout: Cutout, rng: np.random.Generator) -> Image.Image:
    return resaved(ImageOps.mirror(cutout.photo.image), int(rng.integers(*_QUALITIES)))


def on_a_floor(cutout: Cutout, rng: np.random.Generator) -> Image.Image:
    item = cut_out(cutout.photo.image, np.divide(cutout.mask, 255, dtype=np.float32))
    item = item.rotate(rng.normal(0, 2), Image.Resampling.BICUBIC, expand=True)
    size = np.maximum(np.multiply(item.size, rng.uniform(1.1, 1.5)), 0.8 * max(item.size)).astype(int) + 16
    floor, (left, top) = drawn_backdrop((int(size[0]), int(size[1])), rng), (size - item.size) // 2
    floor.paste(item, (left, top), item)
    return floor


def cutouts(segmenter: Segmenter, photos: Sequence[Photo], types: Sequence[str]) -> list[Cutout]:
    segmenter.encode_ahead(photos, parts := segmenter.parts(photos))
    return [found.cutout for found in map(segmenter.of_type, photos, parts, types, strict=True)]


def encode(
    segmenter: Segmenter, config: EncoderConfig, sources: Sequence[Source], change: Change | None = None
) -> Inputs:
    """Of the photos as they are, or after a `change` that leaves their items the same."""
    extractor = FeatureExtractor(config, training_cache())
    segmenter = segmenter.using(extractor)

    def chunk(start: int) -> dict[str, torch.Tensor]:
        paths, types = zip(*sources[start : start + _CHUNK], strict=True)
        digests = list(map(_digest, paths))
        key = f"{segmenter.model.revision} {extractor.key} {change and change.__name__} {digests} {types}"
        if (tensors := extractor.cache.get("chunk", key)) is None:
            found = cutouts(segmenter, list(map(load_photo, paths)), types)
            if change:
                seeded = (np.random.default_rng(int(digest, 16)) for digest in digests)
                found = cutouts(segmenter, list(map(load_photo, map(change, found, seeded, strict=True))), types)
            extractor.cache.put("chunk", key, tensors := Inputs.of(extractor(found))._asdict())
        return tensors

    # Filled in place, because joining the chunks would hold everything twice.
    shapes = (config.grid**2, config.region_channels), (config.channels,), (config.grid**2,), (config.grid**2, 3)
    whole = Inputs(*(torch.empty(len(sources), *shape, dtype=torch.float16) for shape in shapes))
    starts = range(0, len(sources), _CHUNK)
    for start, tensors in zip(starts, in_parallel(chunk, starts, "Encoding photos"), strict=True):
        for name, tensor in tensors.items():
            getattr(whole, name)[start : start + _CHUNK] = tensor
    return whole


def joined(parts: Sequence[Inputs]) -> Inputs:
    return parts[0] if len(parts) == 1 else Inputs(*map(torch.cat, zip(*parts, strict=True)))


@cache
def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
