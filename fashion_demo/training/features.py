"""Features of a whole data set, encoded once and kept on disk so that a stopped run goes on where it was."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from tqdm.auto import tqdm

from fashion_demo.backbone.cache import FeatureCache
from fashion_demo.backbone.features import Backbone
from fashion_demo.paths import home
from fashion_demo.photos import load_photo
from fashion_demo.training import backdrops, mannequins

_CHUNK = 128
_VIEWS = {"tinted": backdrops.tinted, "varied": backdrops.varied, "staged": mannequins.staged}


@dataclass(frozen=True)
class Photos:
    regions: Tensor  # (photos, regions, channels)
    pooled: Tensor  # (photos, channels)
    garment: Tensor  # (photos, regions): the share of each region that the piece covers

    def __len__(self) -> int:
        return len(self.pooled)

    def __getitem__(self, rows: Tensor | slice) -> Photos:
        return Photos(self.regions[rows], self.pooled[rows], self.garment[rows])

    @classmethod
    def join(cls, parts: Sequence[Photos]) -> Self:
        return cls(*(torch.cat([getattr(part, field.name) for part in parts]) for field in fields(cls)))


def encode_photos(backbone: Backbone, paths: Sequence[Path], views: Sequence[str] = ("plain",)) -> Photos:
    """The photos in each view, one view after another: "plain", or one of `_VIEWS`."""
    cache = FeatureCache(home() / "cache" / "training", max_bytes=50e9)
    chunks = []
    with tqdm(total=len(paths) * len(views), desc="Encoding photos", unit=" photos", leave=False) as progress:
        for view in views:
            for start in range(0, len(paths), _CHUNK):
                chunk = paths[start : start + _CHUNK]
                digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in chunk]
                key = f"{backbone.photo_key} {view} {digests}"
                if (tensors := cache.get(key)) is None:
                    tensors = _encode(backbone, chunk, digests, view)
                    cache.put(key, tensors)
                chunks.append(Photos(**tensors))
                progress.update(len(chunk))
    return Photos.join(chunks)


def _encode(backbone: Backbone, paths: Sequence[Path], digests: list[str], view: str) -> dict[str, Tensor]:
    crops: list[Image.Image] = []
    masks = []
    for path, digest in zip(paths, digests, strict=True):
        image = load_photo(path).image
        small, mask = backdrops.cut_out(image)
        if view != "plain":
            image, mask = _VIEWS[view](small, mask, np.random.default_rng(int(digest, 16)))
        frame = backbone.frame(image)
        crops.append(frame.cut(image, backbone.side))
        masks.append(np.asarray(frame.cut(mask, 8 * backbone.config.grid).reduce(8)).ravel() / 255)
    regions, pooled = backbone.siglip.photos(crops)
    return {"regions": regions, "pooled": pooled, "garment": torch.from_numpy(np.stack(masks)).half()}
