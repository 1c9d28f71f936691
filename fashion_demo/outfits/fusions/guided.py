"""The default fusion.

It weighs the words first, then the regions in the light of those words, starting from where the item's traits were
read. What it attended to and the cut-out as a whole go through one ReLU layer. That keeps the vector piecewise linear
in the regions' weights, so a pair's cosine splits exactly into a term for each region.
"""

import torch
from torch import Tensor, nn

from fashion_demo.encoders.heads import Standardise, attend, attend_words, pool, scorer
from fashion_demo.outfits.fusions.base import Batch, Fused, Fusion, FusionConfig

_REGION_JITTER, _WORD_JITTER = 2.0, 1.0
_QUERY_SCALE = 0.01
_TEXT_SCALE = 0.35
_DIRECT = 384
_DIRECT_SCALE = 0.25
_REGIONS_IN_LIKENESS = 0.5  # beside the pooled vector's 1
_NOISE_IN_LIKENESS = 2.0


class Guided(Fusion, name="guided"):
    default_size, default_dropout, space_size = 640, 0.6, 256

    likeness: Tensor  # the cut-outs' main directions of variation: items that look alike tend to match

    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        channels, word_channels = config.channels, config.word_channels
        self.size, self.direct = config.size + _DIRECT, _DIRECT
        self.standardise_pooled = Standardise(channels)
        self.standardise_regions = Standardise(channels)
        self.standardise_words = Standardise(word_channels)
        self.score_words = scorer(word_channels, 16)
        self.query = nn.Sequential(nn.Linear(channels + word_channels, 16), nn.Tanh(), nn.Linear(16, channels))
        self.mix = nn.Linear(2 * channels + word_channels, config.size)
        self.dropout = nn.Dropout(config.dropout)
        self.register_buffer("likeness", torch.zeros(2 * channels, _DIRECT))

    def prepare(self, samples: Batch, noise: Tensor) -> None:
        assert samples.prior is not None
        attended = pool(attend(samples.prior), samples.regions.float())
        self.standardise_pooled.fit(samples.pooled)
        self.standardise_regions.fit(attended)
        self.standardise_words.fit(samples.words.vectors[samples.words.present])
        photos = torch.cat([self.standardise_regions(attended), self.standardise_pooled(samples.pooled)], dim=1)
        weights = torch.tensor([_REGIONS_IN_LIKENESS, 1.0]).repeat_interleave(attended.shape[1])
        variances, directions = torch.linalg.eigh((photos * weights).T.cov())
        # Whitened: the largest directions only tell the types apart, and a shared fabric shows in small ones.
        scaled = weights[:, None] * (directions * variances.clamp(min=1e-2).rsqrt())[:, -_DIRECT:]
        # A direction counts for less the more that it moves with the photo and not with the item.
        moved = (noise / self.standardise_pooled.spread) @ scaled[attended.shape[1] :]
        shares, turned = torch.linalg.eigh(moved.T @ moved / max(1, len(moved)))
        scaled = scaled @ (turned / (1 + _NOISE_IN_LIKENESS * shares))
        self.likeness.copy_(_DIRECT_SCALE * scaled / (photos @ scaled).std())

    def forward(self, batch: Batch) -> Fused:
        vectors = self.standardise_words(batch.words.vectors)
        words = attend_words(self._jittered(self.score_words(vectors), _WORD_JITTER), batch.words.present)
        text = _TEXT_SCALE * pool(words, vectors)
        whole = self.standardise_pooled(batch.pooled)

        x = batch.regions
        query = _QUERY_SCALE * self.query(self.dropout(torch.cat([whole, text], dim=1)))
        logits = (query[:, None].to(x.dtype) @ x.mT)[:, 0] + batch.prior
        regions = attend(self._jittered(logits, _REGION_JITTER), batch.gain)
        # Each region is centred by itself, so that its term says how it differs from the usual.
        usual = self.standardise_regions
        attended = (pool(regions, x) - regions.sum(dim=1, keepdim=True) * usual.mean) / usual.spread

        photo = torch.cat([attended, whole], dim=1)
        mixed = self.mix(self.dropout(torch.cat([photo, text], dim=1))).relu()
        # Left out in training, where the learnt part would only undo it to fit the training outfits.
        likeness = photo.new_zeros(len(photo), _DIRECT) if self.training else photo @ self.likeness
        return Fused(torch.cat([mixed, likeness], dim=1), regions, words)

    def _jittered(self, logits: Tensor, amount: float) -> Tensor:
        """In training it sees another part of the item each time, which leaves less to learn by heart."""
        return logits + amount * torch.randn_like(logits) if self.training else logits
