"""A fusion turns a piece's regions and words into one vector. This is what all fusions share."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor, nn


@dataclass(frozen=True)
class FusionConfig:
    name: str
    channels: int  # of a region vector
    word_channels: int
    size: int  # d in the paper
    hops: int = 2  # R
    factor: int = 2  # p, of MFB
    dropout: float = 0.0


class Pieces(NamedTuple):
    regions: Tensor  # (pieces, regions, channels)
    pooled: Tensor  # (pieces, channels)
    garment: Tensor  # (pieces, regions): the garment probe's logits
    words: Tensor  # (pieces, words, word channels), padded
    present: Tensor  # (pieces, words): False on padding
    sentence: Tensor | None = None  # (pieces, word channels); without it, the mean of the words
    gain: Tensor | None = None  # (pieces, regions): scales each region's part, to trace or to remove it


class Fused(NamedTuple):
    vector: Tensor
    regions: Tensor  # the weight that each region had
    words: Tensor
    photo: Tensor | None = None  # in the common space, for the paper's auxiliary losses
    sentence: Tensor | None = None


class Fusion(nn.Module):
    size: int  # of the fused vector
    direct = 0  # how many of its last numbers are already comparable between pieces

    def prepare(self, samples: Pieces) -> None:
        """Measure whatever statistics the fusion needs, before training."""


def attend(logits: Tensor, pieces: Pieces) -> Tensor:
    weights = logits.float().softmax(dim=1)
    return weights if pieces.gain is None else weights.detach() * pieces.gain


def attend_words(logits: Tensor, present: Tensor) -> Tensor:
    return logits.float().masked_fill(~present, -1e4).softmax(dim=1) * present


def pool(weights: Tensor, values: Tensor) -> Tensor:
    return (weights[:, None].to(values.dtype) @ values)[:, 0].float()


def scorer(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1), nn.Flatten())
