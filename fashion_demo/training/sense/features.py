"""Rated items as features, some in two photos."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.features import Cutout, Inputs
from fashion_demo.photos import load_photo
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.features import encode, joined, mirrored, on_a_floor
from fashion_demo.training.sense.data import Ratings

_AGAIN, _MOST_AGAIN = 0.5, 1800  # the share of the items that are photographed again, and the most


def photographed_again(cutout: Cutout, rng: np.random.Generator) -> Image.Image:
    """Mirrored and saved as JPEG, and half of the time on another floor."""
    moved = Cutout(load_photo(on_a_floor(cutout, rng)), cutout.mask) if rng.random() < 0.5 else cutout
    return mirrored(moved, rng)


@dataclass(frozen=True)
class EncodedRatings:
    ratings: Ratings
    types: Tensor
    inputs: Inputs  # every item as it is, and then those of `again`
    again: Tensor  # the items that were photographed again

    @property
    def all_types(self) -> Tensor:
        return torch.cat([self.types, self.types[self.again]])

    def two_views(self, items: Tensor) -> Tensor:
        """(2, items): each one's rows of `inputs`, in a random order. They are the same where it has one photo."""
        views = torch.stack([items, self._second_rows[items]])
        return views.where(torch.rand(len(items)) < 0.5, views.flip(0))

    @cached_property
    def _second_rows(self) -> Tensor:
        return torch.arange(len(self.types)).index_put((self.again,), len(self.types) + torch.arange(len(self.again)))

    @property
    def noise(self) -> Tensor:
        """How the pooled vectors move while the item stays the same."""
        plain, again = self.inputs.pooled.float().split(len(self.types))
        return again - plain[self.again]

    @property
    def gaps(self) -> Tensor:
        """How the mean pooled vector of each folder's photos differs from the others', type for type."""
        pooled = self.inputs.pooled[: len(self.types)].float()
        means = torch.stack([pooled[self.types == type_].mean(dim=0) for type_ in range(len(TYPES))])
        folders = [path.parent for path, _ in self.ratings.items]
        own = (torch.tensor([folder == other for other in folders]) for folder in dict.fromkeys(folders))
        return torch.stack([(pooled - means[self.types])[rows].mean(dim=0) for rows in own])


def encode_ratings(segmenter: Segmenter, config: EncoderConfig, ratings: Ratings) -> EncodedRatings:
    items, uses = ratings.items, Counter(item for outfit in ratings.outfits for item in outfit.items)
    # The most rated, since the judge learns to be steady from the outfits that they are in.
    again = sorted(range(len(items)), key=lambda n: -uses[items[n]])[: min(_MOST_AGAIN, math.ceil(_AGAIN * len(items)))]
    views = encode(segmenter, config, items), encode(segmenter, config, [items[n] for n in again], photographed_again)
    types = torch.tensor([TYPES.index(type_) for _, type_ in items])
    return EncodedRatings(ratings, types, joined(views), torch.tensor(again))
