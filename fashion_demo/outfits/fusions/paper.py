"""The four fusions of Laenen and Moens (2019). Regions are x, words y and the sentence t, all in the common space."""

import torch
from torch import Tensor, nn

from fashion_demo.encoders.heads import Standardise, attend, attend_words, pool, scorer
from fashion_demo.outfits.fusions.base import Batch, Fused, Fusion, FusionConfig


class PaperFusion(Fusion):
    loss = "triplet"

    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        self.size = 2 * config.size
        self.standardise_words = Standardise(config.word_channels)
        self.project_regions = nn.Linear(config.channels, config.size)
        self.project_words = nn.Linear(config.word_channels, config.size)
        self.dropout = nn.Dropout(config.dropout)

    def prepare(self, samples: Batch, noise: Tensor) -> None:
        self.standardise_words.fit(samples.words.vectors[samples.words.present])

    def forward(self, batch: Batch) -> Fused:
        x = self.project_regions(batch.regions)
        y = self.project_words(self.dropout(self.standardise_words(batch.words.vectors)))
        evenly = attend_words(torch.zeros_like(y[..., 0]), batch.words.present)
        t = self.sentence(pool(evenly, y), batch)
        vector, regions, words = self.fuse(x, y, t, batch)
        return Fused(self.dropout(vector), regions, evenly if words is None else words, x.mean(dim=1), t)

    def sentence(self, mean_word: Tensor, batch: Batch) -> Tensor:
        return mean_word if batch.words.sentence is None else self.project_words(batch.words.sentence).float()

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor | None]:
        """The item vector m, the regions' weights, and the words' weights unless they are even."""
        raise NotImplementedError


class CommonSpace(PaperFusion, name="common-space"):
    """m = mean(x). Text acts only through the losses (Vasileva et al. 2018)."""

    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        self.size = config.size

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        evenly = attend(torch.zeros_like(x[..., 0]), batch.gain)
        return pool(evenly, x), evenly, torch.zeros_like(y[..., 0])


class DotProduct(PaperFusion, name="dot-product"):
    def fuse(self, x: Tensor, y: Tensor, t: Tensor, batch: Batch) -> tuple[Tensor, Tensor, None]:
        alpha = attend((x.tanh() @ t.tanh()[..., None])[..., 0], batch.gain)  # softmax_i(tanh(x_i) · tanh(t))
        return torch.cat([pool(alpha, x), t], dim=1), alpha, None  # m = [Σ alpha_i x_i; t]


class Stacked(PaperFusion, name="stacked"):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        size, hops = config.size, range(config.hops)
        self.keys = nn.ModuleList(nn.Linear(size, size, bias=False) for _ in hops)  # V_r
        self.queries = nn.ModuleList(nn.Linear(size, size) for _ in hops)  # T_r and b_r
        self.scores = nn.ModuleList(nn.Linear(size, 1, bias=False) for _ in hops)  # w_r

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, batch: Batch) -> tuple[Tensor, Tensor, None]:
        q, hops = t, []  # q_0 = t
        for key, query, score in zip(self.keys, self.queries, self.scores, strict=True):
            # alpha = softmax_i(w_r · tanh(V_r x_i + T_r q_{r-1} + b_r))
            hops.append(attend(score((key(x) + query(q)[:, None]).tanh())[..., 0], batch.gain))
            q = q + pool(hops[-1], x)  # q_r = q_{r-1} + Σ alpha_i x_i
        return torch.cat([q, t], dim=1), torch.stack(hops).mean(dim=0), None  # m = [q_R; t]


class MFB(nn.Module):
    """Multimodal factorised bilinear pooling (Yu et al. 2017): project both, multiply, and sum each group of p."""

    def __init__(self, left: int, right: int, size: int, factor: int) -> None:
        super().__init__()
        self.factor = factor
        self.left = nn.Linear(left, factor * size)
        self.right = nn.Linear(right, factor * size)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        pooled: Tensor = (self.left(left) * self.right(right)).unflatten(-1, (self.factor, -1)).sum(dim=-2)
        # The signed square root, with a finite slope at zero.
        return nn.functional.normalize(pooled * (pooled.abs() + 1e-3).rsqrt(), dim=-1)


class CoAttention(PaperFusion, name="co-attention"):
    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        size = config.size
        self.score_words = scorer(size, size)
        self.merge_regions = MFB(size, size, 2 * size, config.factor)
        self.score_regions = nn.ModuleList(scorer(2 * size, size) for _ in range(config.hops))
        self.join_hops = nn.Linear(config.hops * 2 * size, 2 * size)
        self.merge = MFB(2 * size, size, 2 * size, config.factor)

    def sentence(self, mean_word: Tensor, batch: Batch) -> Tensor:
        return mean_word  # it reads only words, so the losses take their mean

    def fuse(self, x: Tensor, y: Tensor, t: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        beta = attend_words(self.score_words(y), batch.words.present)  # softmax_j(MLP(y_j))
        text = pool(beta, y)  # c_t = Σ beta_j y_j
        merged = self.merge_regions(x, text[:, None])  # F_i = MFB(x_i, c_t)
        hops = [attend(score(merged), batch.gain) for score in self.score_regions]  # softmax_i(MLP_r(F_i))
        photo = self.join_hops(torch.cat([pool(alpha, merged) for alpha in hops], dim=1))  # c_v = W [c_1; …; c_R]
        return self.merge(photo, text), torch.stack(hops).mean(dim=0), beta  # m = MFB(c_v, c_t)
