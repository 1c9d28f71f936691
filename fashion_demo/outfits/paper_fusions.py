"""The four fusions of Laenen and Moens (2019)."""

import torch
from torch import Tensor, nn

from fashion_demo.backbone.probes import Standardise
from fashion_demo.outfits.fusion import Fused, Fusion, FusionConfig, Pieces, attend, attend_words, pool, scorer


class PaperFusion(Fusion):
    """Maps regions (x), words (y) and the sentence (t) to the common space, for `fuse` to combine."""

    def __init__(self, config: FusionConfig) -> None:
        super().__init__()
        self.size = 2 * config.size
        self.standardise_words = Standardise(config.word_channels)
        self.project_regions = nn.Linear(config.channels, config.size)
        self.project_words = nn.Linear(config.word_channels, config.size)
        self.dropout = nn.Dropout(config.dropout)

    def prepare(self, samples: Pieces) -> None:
        self.standardise_words.fit(samples.words[samples.present])

    def forward(self, pieces: Pieces) -> Fused:
        x = self.project_regions(pieces.regions.float())
        y = self.project_words(self.dropout(self.standardise_words(pieces.words)))
        evenly = attend_words(torch.zeros_like(y[..., 0]), pieces.present)
        t = pool(evenly, y) if pieces.sentence is None else self.project_words(pieces.sentence).float()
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
        evenly = attend(torch.zeros_like(x[..., 0]), pieces)
        return pool(evenly, x), evenly, torch.zeros_like(y[..., 0])  # text acts only through the losses


class DotProduct(PaperFusion):
    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, None]:
        weights = attend((x.tanh() @ t.tanh()[..., None])[..., 0], pieces)
        return torch.cat([pool(weights, x), t], dim=1), weights, None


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
            hops.append(attend(score((key(x) + query(q)[:, None]).tanh())[..., 0], pieces))
            q = q + pool(hops[-1], x)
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
        self.score_words = scorer(size, size)
        self.merge_regions = MFB(size, size, 2 * size, config.factor)
        self.score_regions = nn.ModuleList(scorer(2 * size, size) for _ in range(config.hops))
        self.join_hops = nn.Linear(config.hops * 2 * size, 2 * size)
        self.merge = MFB(2 * size, size, 2 * size, config.factor)

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, pieces: Pieces) -> tuple[Tensor, Tensor, Tensor]:
        words = attend_words(self.score_words(y), pieces.present)
        text = pool(words, y)
        merged = self.merge_regions(x, text[:, None])
        hops = [attend(score(merged), pieces) for score in self.score_regions]
        photo = self.join_hops(torch.cat([pool(weights, merged) for weights in hops], dim=1))
        return self.merge(photo, text), torch.stack(hops).mean(dim=0), words
