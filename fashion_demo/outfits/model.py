"""The outfit checkpoint: sense from rated outfits, and match from people's outfits."""

from dataclasses import dataclass
from typing import Any

from torch import nn

from fashion_demo.checkpoints import Checkpoint, Weights
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.factory import tunable_encoder
from fashion_demo.outfits.calibration import Calibration
from fashion_demo.outfits.fusions import FUSIONS, PAPER_FUSIONS
from fashion_demo.outfits.fusions.base import FusionConfig
from fashion_demo.outfits.judge import Judge
from fashion_demo.outfits.spaces import FullSpaces, SharedSpaces, Spaces
from fashion_demo.outfits.text import BiLSTM
from fashion_demo.outfits.traits import Kinds, TraitReader
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.taxonomy import TYPES
lazy from fashion_demo.outfits import migration


@dataclass(frozen=True)
class PaperConfig:
    """What the `paper` preset adds. It fine-tunes its encoders, so its checkpoint holds them."""

    vocabulary: tuple[str, ...]
    categories: tuple[str, ...]  # each has its own spaces; finer than the types where the data's are
    served_as: dict[str, str]  # the category for an item of each type


@dataclass(frozen=True)
class OutfitConfig:
    encoder: EncoderConfig  # the fusion's
    fusion: FusionConfig
    space_size: int
    sense_encoder: EncoderConfig
    kinds: Kinds
    paper: PaperConfig | None = None


class Sense(nn.Module):
    def __init__(self, encoder: EncoderConfig, kinds: Kinds) -> None:
        super().__init__()
        self.reader = TraitReader(encoder.channels, kinds)
        self.judge = Judge(kinds)


class OutfitModel(Checkpoint):
    kind = "outfit"
    config_type = OutfitConfig
    config: OutfitConfig

    def __init__(self, config: OutfitConfig) -> None:
        super().__init__(config)
        if config.fusion.name not in FUSIONS:
            raise ValueError(f"its fusion, “{config.fusion.name}”, is unknown; upgrade Fashion Demo")
        paper = config.paper
        self.categories = paper.categories if paper else TYPES
        self.sense = Sense(config.sense_encoder, config.kinds)
        self.encoder = tunable_encoder(config.encoder) if paper else None
        self.text = BiLSTM(paper.vocabulary, config.fusion.word_channels) if paper else None
        self.fusion = FUSIONS[config.fusion.name](config.fusion)
        sizes = len(self.categories), self.fusion.size, config.space_size
        self.spaces: Spaces = FullSpaces(*sizes) if paper else SharedSpaces(*sizes, self.fusion.direct)
        self.calibration = Calibration(len(self.categories))

    def category(self, type_: str) -> int:
        """The number that the spaces know an item of this type by."""
        return self.categories.index(self.config.paper.served_as[type_] if self.config.paper else type_)

    @classmethod
    def upgrade(cls, settings: dict[str, Any], weights: Weights) -> tuple[OutfitConfig, Weights]:
        return migration.from_format_1(settings, weights, load_outfit_model(None))


def load_outfit_model(source: Any) -> OutfitModel:
    """The bundled default, one of the paper's fusions by its name, a folder or a Hub repo id."""
    if source is None or source in PAPER_FUSIONS:
        source = CHECKPOINTS / ("outfits" if source is None else f"outfits-{source}")
    return OutfitModel.load(source)
