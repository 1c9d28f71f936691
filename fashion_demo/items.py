"""A piece as the models know it."""

from dataclasses import dataclass, field

from torch import Tensor

from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.features import PhotoFeatures


@dataclass(frozen=True, eq=False)
class Item:
    """Made by `Stylist.item`. It holds features and no pixels, so thousands fit in memory."""

    name: str
    type: str
    description: str | None
    photo: PhotoFeatures = field(repr=False)
    words: tuple[str, ...] = field(repr=False)
    word_vectors: Tensor = field(repr=False)
    backbone: BackboneConfig = field(repr=False)

    @property
    def key(self) -> tuple[str, str, tuple[str, ...]]:
        """All that the models see. Sorting by it makes results independent of the order given."""
        return self.photo.digest, self.type, self.words
