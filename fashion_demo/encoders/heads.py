"""Small trained readers of features, which all the models use."""

import torch
from torch import Tensor, nn


class Standardise(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(channels))
        self.register_buffer("spread", torch.ones(channels))

    def fit(self, samples: Tensor) -> None:
        rows = samples.flatten(0, -2).float()
        if len(rows[:, 0].unique()) > 10:  # fewer say nothing about the spread
            self.mean.copy_(rows.mean(dim=0))
            self.spread.copy_(rows.std(dim=0).clamp(min=1e-4))

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.spread


class LinearProbe(nn.Module):
    """Logistic regression on standardised features."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.standardise = Standardise(channels)
        self.linear = nn.Linear(channels, classes)

    def forward(self, features: Tensor) -> Tensor:
        return self.linear(self.standardise(features.float()))


def attend(logits: Tensor, gain: Tensor | None = None) -> Tensor:
    """Softmax over the last dimension. `gain` scales each region's part, to trace or to remove it."""
    weights = logits.float().softmax(dim=-1)
    return weights if gain is None else weights.detach() * gain


def attend_words(logits: Tensor, present: Tensor) -> Tensor:
    return logits.float().masked_fill(~present, -1e4).softmax(dim=-1) * present


def pool(weights: Tensor, values: Tensor) -> Tensor:
    return (weights[:, None].to(values.dtype) @ values)[:, 0].float()


def scorer(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 1), nn.Flatten())


def mask_prior(coverage: Tensor, strength: float) -> Tensor:
    """What to add to attention logits so that a region's weight scales with its coverage to this power."""
    return strength * coverage.float().clamp(min=1e-3).log()


def masked_mean(regions: Tensor, coverage: Tensor) -> Tensor:
    """The mean of the regions that show the item."""
    return pool(mask_prior(coverage, 2).softmax(dim=1), regions.float())
