"""Attr2Style's `paper` preset: a ResNet-101 whose blocks 2 to 4 are fine-tuned, and 14 × 14 regions."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from fashion_demo.captions.network import Network, NetworkConfig, Scene
from fashion_demo.checkpoints import Checkpoint
from fashion_demo.training.caption_data import Dress, Looks, part, vocabulary_of
from fashion_demo.training.caption_fitting import fit_network
from fashion_demo.training.look_metrics import LookMarks, mark_looks
from fashion_demo.training.loop import Schedule, resumable
from fashion_demo.training.resnet import channels, load_resnet, pixels

RESNET = "timm/resnet101.tv_in1k"
SCHEDULE = Schedule(epochs=30, batch=32, learning_rate=4e-4, smooth=False)

_SIDE, _GRID, _HIDDEN = 224, 14, 512


@dataclass(frozen=True)
class PaperCaptionConfig:
    backbone: str
    attributes: tuple[str, ...]  # vocabularies
    styles: tuple[str, ...]


class ResNetEncoder(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.resnet = load_resnet(name)
        self.resnet.embedder.requires_grad_(False)
        self.resnet.encoder.stages[0].requires_grad_(False)

    def forward(self, photos: Tensor) -> Scene:
        regions = nn.functional.adaptive_avg_pool2d(self.resnet(photos).last_hidden_state, _GRID).flatten(2).mT
        return Scene(regions, regions.mean(dim=1), torch.zeros_like(regions[..., 0]))


class PaperCaptionModel(Checkpoint):
    kind = "paper caption"
    config_type = PaperCaptionConfig

    def __init__(self, config: PaperCaptionConfig) -> None:
        super().__init__(config)
        self.attributes = _network(config.attributes, config.backbone)
        self.transfer = _network(config.styles, config.backbone)
        self.baseline = _network(config.styles, config.backbone)


@dataclass(frozen=True)
class Unencoded:
    dresses: list[Dress]

    def inputs(self, rows: Tensor, augment: bool = False) -> tuple[Tensor, ...]:
        return (pixels([self.dresses[row].image for row in rows.tolist()], _SIDE),)


def train_paper_captions(
    styles: list[Dress], attributes: list[Dress], resnet: str | None = None, seed: int = 0, epochs: int | None = None
) -> PaperCaptionModel:
    torch.manual_seed(seed)
    model = PaperCaptionModel(
        PaperCaptionConfig(resnet or RESNET, vocabulary_of(attributes, 6), vocabulary_of(styles, 2))
    )
    schedule = replace(SCHEDULE, seed=seed, epochs=epochs or SCHEDULE.epochs)
    first, second = ([Unencoded(part(dresses, s)) for s in ("train", "valid")] for dresses in (attributes, styles))
    with resumable(model.config, attributes, styles, schedule) as run:
        fit_network(model.attributes, first[0], first[1], schedule, run / "attribute captions.pt")
        fit_network(model.transfer, second[0], second[1], schedule, run / "transfer.pt", model.attributes.encoder)
        fit_network(model.baseline, second[0], second[1], schedule, run / "baseline.pt")
    return model.eval()


@torch.no_grad()
def mark_paper_captions(model: PaperCaptionModel, dresses: list[Dress], looks: Looks) -> dict[str, LookMarks]:
    return {
        name: mark_looks(network, map(Unencoded(dresses).inputs, torch.arange(len(dresses))[:, None]), dresses, looks)
        for name, network in (("transfer", model.transfer), ("baseline", model.baseline))
    }


def _network(vocabulary: tuple[str, ...], resnet: str) -> Network:
    encoder = ResNetEncoder(resnet)
    return Network(NetworkConfig(vocabulary, _HIDDEN, channels(encoder.resnet), dropout=0.5), encoder)
