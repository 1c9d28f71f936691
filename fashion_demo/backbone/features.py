"""Photos and words to features: one pass each, cached by content."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import torch
from PIL import Image
from torch import Tensor

from fashion_demo.backbone.cache import FeatureCache
from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.framing import Frame, Map, find_garment
from fashion_demo.backbone.siglip import Siglip
from fashion_demo.backbone.words import load_lexicon
from fashion_demo.paths import home
from fashion_demo.photos import Photo

_MAP_SIDE = 96


@dataclass(frozen=True, eq=False)
class PhotoFeatures:
    digest: str
    size: tuple[int, int]
    frame: Frame
    regions: Tensor = field(repr=False)  # (regions, channels), row by row across the frame
    pooled: Tensor = field(repr=False)  # (channels,)

    def to_maps(self, weights: Tensor) -> Map:
        """Weights (..., regions) as maps in the shape of the whole photo, each with the same sum."""
        side = round(len(self.regions) ** 0.5)
        columns, rows = (max(1, round(_MAP_SIDE * length / max(self.size))) for length in self.size)
        return self.frame.spread(weights.unflatten(-1, (side, side)).numpy(), (rows, columns))


class Backbone:
    def __init__(self, config: BackboneConfig, siglip: Siglip | None = None) -> None:
        self.config = config
        self.siglip = siglip or Siglip(config)
        self.side = config.grid * self.siglip.patch  # of a crop, in pixels
        self._cache = FeatureCache(home() / "cache" / "features")
        self.sentence = lru_cache(maxsize=256)(self._sentence)

    def sibling(self, config: BackboneConfig) -> Backbone:
        """A backbone with that config, which shares this one's weights if only the grid differs."""
        if config == self.config:
            return self
        return Backbone(config, self.siglip if replace(config, grid=self.config.grid) == self.config else None)

    @property
    def photo_key(self) -> str:
        """Changes with anything that changes a photo's features."""
        return f"{self.config.photo_key} {self.siglip.dtype}"

    def frame(self, image: Image.Image) -> Frame:
        return find_garment(image) if self.config.crop else Frame()

    def photos(self, photos: Sequence[Photo]) -> list[PhotoFeatures]:
        keys = [f"{self.photo_key} {photo.digest}" for photo in photos]
        known = {key: tensors for key in keys if (tensors := self._cache.get(key))}
        if new := {key: photo.image for key, photo in zip(keys, photos, strict=True) if key not in known}:
            frames = {key: self.frame(image) for key, image in new.items()}
            crops = [frame.cut(new[key], self.side) for key, frame in frames.items()]
            for key, regions, pooled in zip(new, *self.siglip.photos(crops), strict=True):
                known[key] = {"frame": torch.tensor(frames[key]), "regions": regions.clone(), "pooled": pooled.clone()}
                self._cache.put(key, known[key])
        return [
            PhotoFeatures(photo.digest, photo.image.size, Frame(*t["frame"].tolist()), t["regions"], t["pooled"])
            for photo, t in zip(photos, map(known.__getitem__, keys), strict=True)
        ]

    def forget(self, digest: str) -> None:
        self._cache.drop(f"{self.photo_key} {digest}")

    def _sentence(self, text: str) -> Tensor:
        return self.siglip.texts([text.replace("-", " ")])[0]

    def words(self, words: Sequence[str]) -> Tensor:
        """One vector a word: (words, channels)."""
        vectors = {word: self._known_word(word) for word in words}
        if new := [word for word, vector in vectors.items() if vector is None]:
            for word, vector in zip(new, self.encode_words(new), strict=True):
                self._cache.put(self._word_key(word), {"vector": vector})
                vectors[word] = vector
        rows = [vector[None] for word in words if (vector := vectors[word]) is not None]
        return torch.cat([torch.empty(0, self.config.channels, dtype=torch.float16), *rows])

    def encode_words(self, words: Sequence[str]) -> Tensor:
        # SigLIP's tokenizer would run the halves of "off-white" together.
        return self.siglip.texts([self.config.word_prompt.format(word.replace("-", " ")) for word in words])

    @cached_property
    def _lexicon(self) -> dict[str, Tensor]:
        return load_lexicon(self.config)

    def _word_key(self, word: str) -> str:
        return f"{self.config.word_key} {self.siglip.dtype} {word}"

    def _known_word(self, word: str) -> Tensor | None:
        if word in self._lexicon:
            return self._lexicon[word]
        return (self._cache.get(self._word_key(word)) or {}).get("vector")
