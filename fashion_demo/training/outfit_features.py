"""A split's pieces as the features that a fusion reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.probes import GarmentProbe
from fashion_demo.backbone.words import split_words
from fashion_demo.outfits.fusion import Pieces
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.features import Photos, encode_photos
from fashion_demo.training.outfit_data import Split
from fashion_demo.training.probes import garment_logits

VIEWS = ("plain", "varied")

_VARIED_SHARE = 0.6
_TEXT_DROPOUT = 0.3


@dataclass
class EncodedSplit:
    split: Split
    types: Tensor
    photos: Photos  # every piece as it is, then every piece on another backdrop
    vocabulary: Tensor  # word vectors, after a first row for padding
    words: Tensor  # (pieces, words): rows of `vocabulary`
    garment: Tensor  # (photos, regions): the garment probe's logits

    def find_garments(self, probe: GarmentProbe) -> None:
        self.garment = garment_logits(probe, self.photos)

    def pieces(self, rows: Tensor, varied: Tensor | bool = False, described: Tensor | bool = True) -> Pieces:
        seen = rows + len(self.types) * varied
        words = self.words[rows] * torch.as_tensor(described).reshape(-1, 1)
        photos = self.photos[seen]
        return Pieces(photos.regions, photos.pooled, self.garment[seen], self.vocabulary[words], words > 0)

    def augmented(self, rows: Tensor) -> Pieces:
        """Some on another backdrop and some without words, as a stylist's own pieces will be."""
        return self.pieces(rows, torch.rand(len(rows)) < _VARIED_SHARE, torch.rand(len(rows)) > _TEXT_DROPOUT)


def encode_split(backbone: Backbone, split: Split, views: Sequence[str] = VIEWS) -> EncodedSplit:
    photos = encode_photos(backbone, [piece.image for piece in split.pieces], views)
    descriptions = [split_words(piece.description) for piece in split.pieces]
    vocabulary = sorted({word for words in descriptions for word in words})
    vectors = torch.cat([torch.zeros(1, backbone.config.channels), backbone.words(vocabulary)])
    types = torch.tensor([TYPES.index(str(piece.type)) for piece in split.pieces])
    return EncodedSplit(
        split, types, photos, vectors, number_words(descriptions, vocabulary), torch.zeros(photos.garment.shape)
    )


def number_words(descriptions: Sequence[Sequence[str]], vocabulary: Sequence[str]) -> Tensor:
    """Each known word's place in the vocabulary, counted from 1 and padded with 0."""
    number = {word: index for index, word in enumerate(vocabulary, start=1)}
    rows = [[number[word] for word in words if word in number] for words in descriptions]
    longest = max(1, *map(len, rows))
    return torch.tensor([row + [0] * (longest - len(row)) for row in rows])
