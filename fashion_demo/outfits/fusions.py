"""Ways to fuse a piece's regions and words into one vector: the four of Laenen and Moens, and the default."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.backbone.probes import Standardise, garment_prior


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
    __call__: Callable[[Pieces], Fused]


def _attend(logits: Tensor, pieces: Pieces) -> Tensor:
    weights = logits.float().softmax(dim=1)
    return weights if pieces.gain is None else weights.detach() * pieces.gain


def _attend_words(logits: Tensor, present: Tensor) -> Tensor:
    return logits.float().masked_fill(~present, -1e4).softmax(dim=1) * present


def _pool(weights: Tensor, values: Tensor) -> Tensor:
    return (weights[:, None].to(values.dtype) @ values)[:, 0].float()


def _scorer(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1), nn.Flatten())


class PaperFusion(Fusion):
    """Maps regions (x), words (y) and the sentence (t) to the common space, for `fuse` to combine."""

    def __init__(self, config: FusionConfig) -> None:
        super().__init__()
        self.size = 2 * config.size
        self.standardise_words = Standardise(config.word_channels)
        self.project_regions = nn.Linear(config.channels, config.size)
        self.project_words = nn.Linear(config.word_channels, config.size)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, pieces: Pieces) -> Fused:
        x = self.project_regions(pieces.regions)
        y = self.project_words(self.dropout(self.standardise_words(pieces.words)))
        evenly = _attend_words(torch.zeros_like(y[..., 0]), pieces.present)
        t = _pool(evenly, y) if pieces.sentence is None else self.project_words(pieces.sentence).float()
        vector, regions, words = self.fuse(x, y, t, pieces)
        return Fused(self.dropout(vector), regions, evenly if words is None else words, x.mean(dim=1), t)

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, Tensor | None]:
        """The fused vector, the regions' weights, and the words' weights unless they are even."""
        raise NotImplementedError


class CommonSpace(PaperFusion):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        self.size = config.size

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, Tensor]:
        evenly = _attend(torch.zeros_like(x[..., 0]), pieces)
        return _pool(evenly, x), evenly, torch.zeros_like(y[..., 0])  # text acts only through the losses


class DotProduct(PaperFusion):
    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, None]:
        weights = _attend((x.tanh() @ t.tanh()[..., None])[..., 0], pieces)
        return torch.cat([_pool(weights, x), t], dim=1), weights, None


class Stacked(PaperFusion):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        size, hops = config.size, range(config.hops)
        self.keys = nn.ModuleList(nn.Linear(size, size, bias=False) for _ in hops)
        self.queries = nn.ModuleList(nn.Linear(size, size) for _ in hops)
        self.scores = nn.ModuleList(nn.Linear(size, 1, bias=False) for _ in hops)

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, None]:
        q, hops = t, []
        for key, query, score in zip(self.keys, self.queries, self.scores, strict=True):
            hops.append(_attend(score((key(x) + query(q)[:, None]).tanh())[..., 0], pieces))
            q = q + _pool(hops[-1], x)
        return torch.cat([q, t], dim=1), torch.stack(hops).mean(dim=0), None


class MFB(nn.Module):
    """Multimodal factorised bilinear pooling (Yu et al. 2017)."""

    def __init__(self, left: int, right: int, size: int, factor: int) -> None:
        super().__init__()
        self.factor = factor
        self.left = nn.Linear(left, factor * size)
        self.right = nn.Linear(right, factor * size)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        pooled: Tensor = (self.left(left) * self.right(right)).unflatten(-1, (self.factor, -1)).sum(dim=-2)
        # The signed square root, with a finite slope at zero.
        return nn.functional.normalize(pooled * (pooled.abs() + 1e-3).rsqrt(), dim=-1)


class CoAttention(PaperFusion):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        size = config.size
        self.score_words = _scorer(size, size)
        self.merge_regions = MFB(size, size, 2 * size, config.factor)
        self.score_regions = nn.ModuleList(_scorer(2 * size, size) for _ in range(config.hops))
        self.join_hops = nn.Linear(config.hops * 2 * size, 2 * size)
        self.merge = MFB(2 * size, size, 2 * size, config.factor)

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, Tensor]:
        words = _attend_words(self.score_words(y), pieces.present)
        text = _pool(words, y)
        merged = self.merge_regions(x, text[:, None])
        hops = [_attend(score(merged), pieces) for score in self.score_regions]
        photo = self.join_hops(torch.cat([_pool(weights, merged) for weights in hops], dim=1))
        return self.merge(photo, text), torch.stack(hops).mean(dim=0), words
