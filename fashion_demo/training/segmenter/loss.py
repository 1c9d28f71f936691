"""What the decoder is trained to do: name each cell, outline the clothes, and tell one item from the next."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.encoders.precision import fastest_setup
from fashion_demo.segmenter.decoder import GROUND, Decoded, Decoder
from fashion_demo.training.segmenter.data import WEARER
from fashion_demo.training.segmenter.dataset import Sample

_SEEDS = 8  # cells of each photo whose kernels are tried in a step
_CHANNEL_DROPOUT = 0.15


class SegmentationLoss(nn.Module):
    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self.decoder = decoder
        self.dtype = fastest_setup()[1]

    def forward(self, batch: Sample) -> Tensor:
        kept = functional.dropout(torch.ones_like(batch.regions[:, :1]), _CHANNEL_DROPOUT, self.training)
        decoded = self.decoder((batch.regions * kept).to(self.dtype), batch.pixels)
        instances, masked = batch.instances, batch.masked.float()
        cells = instances[:, 4::8, 4::8].flatten(1).long()
        classes = batch.classes.long().gather(1, cells)
        log_classes = decoded.classes.flatten(2).log_softmax(dim=1)

        # A small item counts for more than its few cells would.
        areas = torch.zeros_like(batch.classes, dtype=torch.float32).scatter_add(
            1, cells, torch.ones_like(cells).float()
        )
        rarity = areas.gather(1, cells) ** -0.5
        named = (functional.nll_loss(log_classes, classes, reduction="none") * rarity).sum(dim=1) / rarity.sum(dim=1)
        clothes = functional.avg_pool2d(((instances > 0) & (instances != WEARER)).float(), 2)
        outlined = _mask_loss(decoded.clothes.flatten(1), clothes.flatten(1))
        told_apart = _instance_loss(decoded, instances, cells, rarity * (classes < GROUND))
        pixelwise = ((0.7 * named + 3 * outlined + 1.5 * told_apart) * masked).mean()
        return pixelwise + 0.3 * _main_loss(decoded, log_classes, cells, batch).mean()


def _mask_loss(logits: Tensor, target: Tensor) -> Tensor:
    """Cross-entropy and Dice, over the last dimension."""
    chances = logits.sigmoid()
    dice = 1 - (2 * (chances * target).sum(dim=-1) + 10) / (chances.sum(dim=-1) + target.sum(dim=-1) + 10)
    return functional.binary_cross_entropy_with_logits(logits, target, reduction="none").mean(dim=-1) + dice / 2


def _instance_loss(decoded: Decoded, instances: Tensor, cells: Tensor, chances: Tensor) -> Tensor:
    seeds = (chances**1.5 + 1e-12).multinomial(_SEEDS, replacement=True)
    kernels = decoded.kernels.flatten(2).take_along_dim(seeds[:, None], dim=2)
    target = instances[:, 2::4, 2::4].flatten(1)[:, None] == cells.gather(1, seeds)[..., None]
    logits = (kernels.mT @ decoded.embeddings.flatten(2)).float()
    return _mask_loss(logits, target.float()).mean(dim=1) * (chances.sum(dim=1) > 0)


def _main_loss(decoded: Decoded, log_classes: Tensor, cells: Tensor, batch: Sample) -> Tensor:
    """The weight should fall on the main item or, where there is no mask, on cells of its type."""
    type_ = batch.classes.long().gather(1, batch.main[:, None])
    of_its_type = log_classes.take_along_dim(type_[..., None], dim=1)[:, 0].exp()
    right = torch.where(batch.masked[:, None], (cells == batch.main[:, None]).float(), of_its_type)
    weights = (decoded.main.flatten(1) + log_classes[:, :GROUND].logsumexp(dim=1).detach()).softmax(dim=1)
    return -((weights * right).sum(dim=1) + 1e-3).log() * (batch.main > 0)
