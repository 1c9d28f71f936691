"""The default captioner, on a frozen encoder's features.

Unlike the paper's, it attends after its step, so that it looks for the word that it is about to write. At each step it
is also reminded of the dress as a whole, of what the label probes saw, of the look to write for, and of the words that
it has already written.
"""

import torch
from torch import Tensor, nn

from fashion_demo.captions.captioners.base import Captioner, CaptionerConfig, Context, State
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.factory import tunable_encoder
from fashion_demo.encoders.features import Inputs
from fashion_demo.encoders.heads import Standardise, attend, mask_prior, masked_mean

_MASK_STRENGTH = 3.0


def overview(inputs: Inputs) -> Tensor:
    """The pooled vector and the mean of the dress's regions, side by side."""
    last_layer = inputs.regions[..., -inputs.pooled.shape[1] :]
    return torch.cat([inputs.pooled.float(), masked_mean(last_layer, inputs.coverage)], dim=1)


class _Encoder(nn.Module):
    def __init__(self, config: CaptionerConfig, encoder: EncoderConfig) -> None:
        super().__init__()
        width = config.width
        self.standardise = Standardise(2 * encoder.channels)
        self.project = nn.Linear(config.channels or encoder.region_channels, width)
        self.dropout = nn.Dropout(config.dropout)
        self.places = nn.Parameter(0.1 * torch.randn(encoder.grid**2, width))
        self.refine = nn.Sequential(nn.GELU(), nn.Linear(width, width), nn.LayerNorm(width))
        self.summarise = nn.Sequential(nn.Dropout(0.5), nn.Linear(2 * encoder.channels, width), nn.LayerNorm(width))

    def forward(self, inputs: Inputs, chosen: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        regions, coverage, places = inputs.regions[..., -self.project.in_features :], inputs.coverage, self.places[:]
        if chosen is not None:
            places, coverage = nn.functional.embedding(chosen, places), coverage.gather(1, chosen)
            regions = regions[torch.arange(len(chosen), device=chosen.device)[:, None], chosen]
        kept = self.dropout(torch.ones_like(regions[:, :1], dtype=torch.float32))  # the same channels in every region
        summary = self.summarise(self.standardise(overview(inputs._replace(regions=regions, coverage=coverage))))
        return self.refine(self.project(regions * kept) + places), summary, mask_prior(coverage, _MASK_STRENGTH)


class Guided(Captioner, name="guided"):
    def __init__(self, config: CaptionerConfig, encoder: EncoderConfig) -> None:
        super().__init__(config, encoder)
        width, hidden, half = config.width, config.hidden, config.width // 2
        self.encoder = _Encoder(config, encoder)
        self.hint = nn.Parameter(0.3 * torch.randn(config.hints, width))
        self.look = nn.Embedding(config.looks + 1, width, padding_idx=0)
        self.embed = nn.Embedding(len(config.vocabulary), half)
        self.begin = nn.Linear(width, 2 * hidden)
        self.recall = nn.Linear(width, half)
        self.lstm = nn.LSTMCell(half + width, hidden)
        self.key = nn.Linear(width, width // 4)
        self.query = nn.Linear(hidden, width // 4, bias=False)
        self.score = nn.Linear(width // 4, 1, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        self.predict = nn.Sequential(
            nn.Linear(hidden + width, width), nn.GELU(), self.dropout, nn.Linear(width, len(config.vocabulary))
        )
        self.remind = nn.Linear(width, width, bias=False)
        self.review = nn.Linear(half, width, bias=False)
        self.again = nn.Parameter(torch.full((len(config.vocabulary),), -2.0))  # each word's logit, once it is said

    def context(self, inputs: Inputs, hints: Tensor, looks: Tensor, chosen: Tensor | None = None) -> Context:
        regions, summary, prior = self.encoder(inputs, chosen)
        if self.training:  # at times without its summary, so that it learns to get everything through attention
            summary = summary * (torch.rand_like(summary[:, :1]) > 0.25)
        told = hints[:, : len(self.hint)] @ self.hint + self.look(looks)
        return Context(regions, self.key(regions), summary.float() + told, prior)

    def insist(self, context: Context, looks: Tensor, extra: float) -> Context:
        return context._replace(summary=context.summary + extra * self.look(looks))

    def start(self, context: Context) -> State:
        hidden, cell = self.begin(self.dropout(context.summary)).tanh().chunk(2, dim=1)
        summary = context.summary
        said = summary.new_zeros(len(summary), len(self.again))
        return hidden, cell, torch.zeros_like(summary), self.recall(summary), self.remind(summary), said

    def step(self, context: Context, state: State, previous: Tensor) -> tuple[State, Tensor, Tensor]:
        hidden, cell, glimpse, recalled, reminder, said = state
        said = said.scatter(1, previous[:, None], 1)
        inputs = torch.cat([self.embed(previous) + recalled, glimpse], dim=1)
        hidden, cell = self.lstm(self.dropout(inputs), (hidden, cell))
        attention = attend(self.score((context.keys + self.query(hidden)[:, None]).tanh())[..., 0] + context.prior)
        glimpse = (attention[:, None] @ context.regions)[:, 0]
        output = torch.cat([hidden, glimpse + reminder, said], dim=1)
        return (hidden, cell, glimpse, recalled, reminder, said), output, attention

    def next_word(self, output: Tensor) -> Tensor:
        hidden, seen, said = output.split([self.config.hidden, self.config.width, len(self.again)], dim=-1)
        seen = seen + self.review(said @ self.embed.weight / 4)
        logits = self.predict(self.dropout(torch.cat([hidden, seen], dim=-1))).float()
        return (logits + said * self.again).log_softmax(dim=-1)


class _TunedEncoder(nn.Module):
    def __init__(self, encoder: EncoderConfig) -> None:
        super().__init__()
        self.resnet = tunable_encoder(encoder)

    def forward(self, inputs: Inputs, chosen: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        return inputs.regions.float(), inputs.pooled.float(), torch.zeros_like(inputs.coverage, dtype=torch.float32)


class GuidedResNet(Guided, name="guided-resnet"):
    """The same decoder on a fine-tuned ResNet's own regions, as the paper preset's checkpoints of format 1 have it."""

    def __init__(self, config: CaptionerConfig, encoder: EncoderConfig) -> None:
        super().__init__(config, encoder)
        self.encoder = _TunedEncoder(encoder)
