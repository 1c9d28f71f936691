"""Cut-outs and words to features: one pass each, cached by content."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from fashion_demo.encoders.base import Encoder, to_pixels
from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.factory import FrozenEncoder, frozen_encoder
from fashion_demo.encoders.frames import Frame, Map
from fashion_demo.encoders.words import load_lexicon
from fashion_demo.photos import Photo

type Mask = NDArray[np.uint8]  # over a whole photo: 255 on the item

_MAP_SIDE = 96


@dataclass(frozen=True, eq=False)
class Cutout:
    """One item of a photo."""

    photo: Photo
    mask: Mask = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.photo.digest} {self.mask.shape}".encode() + self.mask.tobytes()).hexdigest()

    def framed(self, config: EncoderConfig) -> tuple[Frame, Image.Image, Image.Image]:
        """What an encoder sees: the frame, the item on white within it, and its mask there."""
        image, size = self.photo.image, (config.side, config.side)
        frame = Frame.around(self.mask.astype(np.float32)).padded(image.size, config.margin, config.max_stretch)
        alpha = frame.crop(Image.fromarray(self.mask), size, Image.Resampling.BILINEAR)
        return frame, Image.composite(frame.crop(image, size), Image.new("RGB", size, "white"), alpha), alpha


class Inputs(NamedTuple):
    """The tensors of many items' `Features`, a row each."""

    regions: Tensor
    pooled: Tensor
    coverage: Tensor
    colours: Tensor

    @classmethod
    def of(cls, features: Sequence[Features]) -> Inputs:
        return cls(*(torch.stack([getattr(own, name) for own in features]) for name in cls._fields))

    def rows(self, rows: Tensor | slice) -> Inputs:
        return Inputs(*(tensor[rows] for tensor in self))


class Words(NamedTuple):
    """Many items' descriptions."""

    vectors: Tensor  # (items, words, channels), padded
    present: Tensor  # (items, words): False on padding
    sentence: Tensor | None = None  # (items, channels), from an encoder that reads whole sentences

    @classmethod
    def of(cls, vectors: Tensor) -> Words:
        """Of one item."""
        return cls(vectors[None].float(), torch.ones(1, len(vectors), dtype=torch.bool))


@dataclass(frozen=True, eq=False)
class Features:
    size: tuple[int, int]  # of the photo
    frame: Frame
    regions: Tensor = field(repr=False)  # (regions, channels), row by row across the frame
    pooled: Tensor = field(repr=False)  # (channels,)
    coverage: Tensor = field(repr=False)  # (regions,): the share of each that the item covers
    colours: Tensor = field(repr=False)  # (regions, 3): the item's mean red, green and blue in each, from 0 to 1

    def to_maps(self, weights: Tensor) -> Map:
        """Weights (..., regions) as maps in the shape of the whole photo, each with the same sum."""
        side = round(len(self.regions) ** 0.5)
        columns, rows = (max(1, round(_MAP_SIDE * length / max(self.size))) for length in self.size)
        return self.frame.spread(weights.detach().unflatten(-1, (side, side)).numpy(), (rows, columns))


class FeatureExtractor:
    def __init__(
        self, config: EncoderConfig, cache: FeatureCache, tuned: Encoder | None = None, revision: str = ""
    ) -> None:
        """`tuned` is a checkpoint's own fine-tuned encoder, and `revision` names its weights."""
        self.config = config
        self.cache = cache
        self.encoder = FrozenEncoder(config, tuned) if tuned else frozen_encoder(config)
        self.key = f"{config.key} {self.encoder.dtype} {revision if tuned else ''}"  # all that features depend on
        self.sentence = lru_cache(maxsize=256)(lambda text: self.encoder.texts([text.replace("-", " ")])[0])

    def __call__(self, cutouts: Sequence[Cutout]) -> list[Features]:
        known = {own.digest: self.cache.get(own.photo.digest, self.key + own.digest) for own in cutouts}
        if new := list({own.digest: own for own in cutouts if known[own.digest] is None}.values()):
            frames, crops, alphas = zip(*(cutout.framed(self.config) for cutout in new), strict=True)
            encoded = self.encoder.photos(to_pixels(crops), **({"registers": True} if self.config.registers else {}))
            for cutout, frame, crop, alpha, regions, pooled in zip(new, frames, crops, alphas, *encoded, strict=True):
                parts = {"regions": regions, "pooled": pooled, **region_pixels(crop, alpha, self.config.patch)}
                known[cutout.digest] = tensors = {name: part.clone() for name, part in parts.items()}
                tensors["frame"] = torch.tensor(frame)
                self.cache.put(cutout.photo.digest, self.key + cutout.digest, tensors)
        return [
            Features(own.photo.image.size, Frame(*t["frame"].tolist()), *(t[name] for name in Inputs._fields))
            for own in cutouts
            if (t := known[own.digest])
        ]

    def words(self, words: Sequence[str]) -> Tensor:
        """One vector a word: (words, channels)."""
        vectors = {word: self._known_word(word) for word in words}
        if new := [word for word, vector in vectors.items() if vector is None]:
            for word, vector in zip(new, self.encode_words(new), strict=True):
                self.cache.put("word", self._word_key(word), {"vector": vector})
                vectors[word] = vector
        rows = [vector[None] for word in words if (vector := vectors[word]) is not None]
        return torch.cat([torch.empty(0, self.config.channels, dtype=torch.float16), *rows])

    def encode_words(self, words: Sequence[str]) -> Tensor:
        # SigLIP's tokenizer would run the halves of "off-white" together.
        return self.encoder.texts([self.config.word_prompt.format(word.replace("-", " ")) for word in words])

    @cached_property
    def _lexicon(self) -> dict[str, Tensor]:
        return load_lexicon(self.config)

    def _word_key(self, word: str) -> str:
        return f"{self.config.word_key} {self.encoder.dtype} {word}"

    def _known_word(self, word: str) -> Tensor | None:
        if word in self._lexicon:
            return self._lexicon[word]
        return (self.cache.get("word", self._word_key(word)) or {}).get("vector")


def region_pixels(crop: Image.Image, alpha: Image.Image, patch: int) -> dict[str, Tensor]:
    coverage = torch.tensor(np.asarray(alpha.reduce(patch)).ravel() / 255)
    darkness = 1 - torch.tensor(np.asarray(crop.reduce(patch)).reshape(-1, 3) / 255)  # the white ground has none
    colours = (1 - darkness / coverage[:, None].clamp(min=0.05)).clamp(0, 1)
    return {"coverage": coverage.half(), "colours": colours.half()}
