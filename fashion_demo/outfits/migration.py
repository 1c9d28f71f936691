"""Outfit checkpoints of format 1. They keep their match, and take their sense from the bundled model."""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from fashion_demo.checkpoints import Weights
from fashion_demo.encoders import migration
from fashion_demo.outfits.calibration import Calibration
from fashion_demo.outfits.fusions.base import FusionConfig
from fashion_demo.outfits.model import OutfitConfig, OutfitModel, PaperConfig
from fashion_demo.taxonomy import TYPES

_PAPER_SIZE = 512
_PAPER_SPREAD = 0.2  # of random pairs' cosines, which format 1 did not measure for the paper's preset


def from_format_1(settings: dict[str, Any], weights: Weights, bundled: OutfitModel) -> tuple[OutfitConfig, Weights]:
    fusion = TypeAdapter(FusionConfig).validate_python(settings["fusion"])
    sense = bundled.sense.state_dict(prefix="sense.")
    if settings["kind"] == "outfit":
        # With registers, so that it shares the sense's pass. Its match does no worse with them.
        encoder = migration.siglip_config(settings["backbone"])
        kept = {
            name: value for name, value in weights.items() if name.startswith(("fusion.", "spaces.", "calibration."))
        }
        return replace(bundled.config, encoder=encoder, fusion=fusion, space_size=settings["space_size"]), kept | sense

    categories = tuple(settings["types"])
    served_as = {type_: type_ if type_ in categories else categories[0] for type_ in TYPES}
    encoder = migration.resnet_config(weights, "fusion.resnet.", settings["backbone"], grid=7)
    config = replace(
        bundled.config,
        encoder=encoder,
        fusion=replace(fusion, channels=encoder.channels),
        space_size=_PAPER_SIZE,
        paper=PaperConfig(tuple(settings["vocabulary"]), categories, served_as),
    )
    calibration = Calibration(len(categories))
    calibration.spread.fill_(_PAPER_SPREAD)
    calibration.seen.copy_(weights.pop("seen"))
    renames = {"fusion.embed.": "text.embed.", "fusion.lstm.": "text.lstm.", "fusion.fusion.": "fusion."}
    kept = migration.renamed(migration.with_torchvision_names(weights, "fusion.resnet.", "encoder."), renames)
    return config, kept | sense | calibration.state_dict(prefix="calibration.")
