"""The caption checkpoint: an attribute captioner, the two style captioners, and the probes beside them."""

from dataclasses import dataclass

from torch import nn

from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.probes import GarmentProbe, LabelProbe
from fashion_demo.captions.network import Encoder, Network, NetworkConfig
from fashion_demo.checkpoints import Checkpoint


@dataclass(frozen=True)
class CaptionConfig:
    backbone: BackboneConfig
    attributes: NetworkConfig
    styles: NetworkConfig
    labels: dict[str, tuple[str, ...]]  # occasion, style, season, and shade or (from a team's own captions) look
    looks: dict[str, tuple[str, ...]]  # each look's keywords


class CaptionModel(Checkpoint):
    kind = "caption"
    config_type = CaptionConfig
    config: CaptionConfig

    def __init__(self, config: CaptionConfig) -> None:
        super().__init__(config)
        channels = config.backbone.channels
        self.garment = GarmentProbe(channels)
        self.attributes = build_network(config.attributes, config.backbone)
        self.transfer = build_network(config.styles, config.backbone)
        self.baseline = build_network(config.styles, config.backbone)
        self.labels = nn.ModuleDict(
            {name: LabelProbe(2 * channels, len(values)) for name, values in config.labels.items()}
        )


def build_network(config: NetworkConfig, backbone: BackboneConfig) -> Network:
    return Network(config, Encoder(config, backbone.channels, backbone.grid**2))
