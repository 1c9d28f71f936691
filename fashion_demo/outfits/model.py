"""The outfit checkpoint: a fusion, its compatibility spaces and calibration, and the probes beside them."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.probes import GarmentProbe
from fashion_demo.checkpoints import Checkpoint
from fashion_demo.outfits.calibration import Calibration
from fashion_demo.outfits.fusion import Fusion, FusionConfig
from fashion_demo.outfits.guided import Guided
from fashion_demo.outfits.paper_fusions import CoAttention, CommonSpace, DotProduct, Stacked
from fashion_demo.outfits.recogniser import Recogniser, Sighting, Sights
from fashion_demo.outfits.shoots import Shoots
from fashion_demo.outfits.spaces import SharedSpaces
from fashion_demo.taxonomy import TYPES

PAPER_FUSIONS: dict[str, Callable[[FusionConfig], Fusion]] = {
    "common-space": CommonSpace,
    "dot-product": DotProduct,
    "stacked": Stacked,
    "co-attention": CoAttention,
}
FUSIONS = {"guided": Guided, **PAPER_FUSIONS}


@dataclass(frozen=True)
class OutfitConfig:
    backbone: BackboneConfig
    fusion: FusionConfig
    space_size: int
    sights: Sights


class OutfitModel(Checkpoint):
    kind = "outfit"
    config_type = OutfitConfig
    config: OutfitConfig

    def __init__(self, config: OutfitConfig) -> None:
        super().__init__(config)
        if config.fusion.name not in FUSIONS:
            raise ValueError(f"its fusion, “{config.fusion.name}”, is unknown; upgrade Fashion Demo")
        self.garment = GarmentProbe(config.backbone.channels)
        self.recogniser = Recogniser(config.backbone.channels, config.sights)
        self.fusion = FUSIONS[config.fusion.name](config.fusion)
        self.spaces = SharedSpaces(len(TYPES), self.fusion.size, config.space_size, self.fusion.direct)
        self.calibration = Calibration(len(TYPES))
        self.shoots = Shoots(config.backbone.channels)

    def recognise(self, pooled: Tensor) -> Sighting:
        """The probe knows one shop's photos, so on photos of another kind SigLIP's own reading counts for more."""
        return self.recogniser.recognise(pooled, trust=self.shoots.familiarity(pooled))
