"""The segmenter's checkpoint: a decoder that finds the items, and a recogniser that names them."""

from dataclasses import dataclass

from fashion_demo.checkpoints import Checkpoint
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.segmenter.decoder import Decoder
from fashion_demo.segmenter.recogniser import Prompts, Recogniser
from fashion_demo.segmenter.views import ViewConfig


@dataclass(frozen=True)
class SegmenterConfig:
    encoder: EncoderConfig  # the decoder's
    recogniser_encoder: EncoderConfig
    views: ViewConfig
    prompts: Prompts


class SegmenterModel(Checkpoint):
    kind = "segmenter"
    config_type = SegmenterConfig
    config: SegmenterConfig

    def __init__(self, config: SegmenterConfig) -> None:
        super().__init__(config)
        self.decoder = Decoder(config.encoder.region_channels)
        self.recogniser = Recogniser(config.recogniser_encoder.channels, config.prompts)
