"""Attr2Style's `paper` preset: a ResNet-101 whose blocks 2 to 4 are fine-tuned, and 14 × 14 regions."""

from dataclasses import replace

import torch
from torch import Tensor

from fashion_demo.captions.captioners.base import CaptionerConfig
from fashion_demo.captions.looks import Looks
from fashion_demo.captions.model import CaptionModel
from fashion_demo.encoders.factory import create_encoder, encoder_config
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.captions.data import Dress, part, vocabulary_of
from fashion_demo.training.captions.fitting import Captioned, fit_captioner, transfer
from fashion_demo.training.loop import Schedule, resumable
from fashion_demo.training.pixels import PixelLoader

RESNET = "timm/resnet101.tv_in1k"
SCHEDULE = Schedule(epochs=30, batch=32, learning_rate=4e-4, smooth=False)

_GRID, _SIZE = 14, 512  # a ResNet's regions are 32 pixels apart, so it sees 448


def train_paper_captions(
    segmenter: Segmenter,
    bundled: CaptionModel,
    styles: list[Dress],
    looks: Looks,
    attributes: list[Dress],
    resnet: str | None,
    schedule: Schedule,
) -> CaptionModel:
    """It keeps the bundled probes for a caption's occasion and style, but its captioners are told nothing by them."""
    torch.manual_seed(schedule.seed)
    encoder = replace(encoder_config(resnet or RESNET), grid=_GRID)
    first = CaptionerConfig("paper", vocabulary_of(attributes, 6), _SIZE, _SIZE, dropout=0.5)
    second = replace(first, vocabulary=vocabulary_of(styles, 2))
    model = CaptionModel(replace(bundled.config, encoder=encoder, attributes=first, styles=second, looks=looks))
    model.labels.load_state_dict(bundled.labels.state_dict())
    pretrained, loader = create_encoder(encoder).state_dict(), PixelLoader(segmenter, encoder)

    def captioned(dresses: list[Dress], split: str) -> Captioned:
        own = [dress for dress in part(dresses, split) if dress.caption]

        def pixels(rows: Tensor) -> Tensor:
            return loader([(own[row].image, "all-body") for row in rows.tolist()], augment=split == "train")

        return Captioned(own, pixels, torch.zeros(len(own), 0))

    with resumable(model.config, attributes, styles, schedule) as run:
        for name, dresses in (("attributes", attributes), ("transfer", styles), ("baseline", styles)):
            captioner = getattr(model, name)
            captioner.encoder.load_state_dict(pretrained)
            if name == "transfer":
                transfer(model.attributes, captioner, decoder=False)
            fit_captioner(
                captioner, captioned(dresses, "train"), captioned(dresses, "valid"), looks, schedule, run / f"{name}.pt"
            )
    return model.eval().requires_grad_(False)
