"""Small trained readers of backbone features, which both kinds of checkpoint carry."""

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


class GarmentProbe(nn.Module):
    """The share of each region that the piece covers, as a logit.

    A ViT keeps global information in background patches, so attention drifts there unless it is held back.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.regions = nn.Sequential(nn.Linear(channels, 32), nn.GELU())
        self.neighbours = nn.Sequential(nn.Conv2d(32, 32, 3, padding=1), nn.GELU(), nn.Conv2d(32, 1, 3, padding=1))

    def forward(self, regions: Tensor) -> Tensor:
        side = round(regions.shape[1] ** 0.5)
        grid = self.regions(regions.float()).mT.unflatten(2, (side, side))
        logits: Tensor = self.neighbours(grid).flatten(1)
        return logits.float()


def garment_prior(garment: Tensor, strength: float) -> Tensor:
    """What to add to attention logits so that a region's weight scales with its coverage to this power."""
    return strength * nn.functional.logsigmoid(garment)


def garment_mean(regions: Tensor, garment: Tensor) -> Tensor:
    """The mean of the regions that show the piece."""
    return (garment_prior(garment, 2).softmax(dim=1)[:, None] @ regions.float())[:, 0]


class LabelProbe(nn.Module):
    """Logistic regression on standardised features."""

    def __init__(self, channels: int, classes: int) -> None:
        super().__init__()
        self.standardise = Standardise(channels)
        self.linear = nn.Linear(channels, classes)

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.linear(self.standardise(features))
        return logits
