"""A split's items as the features that a fusion reads."""

from dataclasses import dataclass

import torch
from torch import Tensor

from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.features import FeatureExtractor, Inputs
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.descriptions import Descriptions
from fashion_demo.training.features import encode
from fashion_demo.training.outfits.data import Split
from fashion_demo.training.progress import training_cache


@dataclass(frozen=True)
class EncodedSplit:
    split: Split
    types: Tensor
    inputs: Inputs
    descriptions: Descriptions


def encode_split(segmenter: Segmenter, config: EncoderConfig, split: Split) -> EncodedSplit:
    return EncodedSplit(
        split,
        torch.tensor([TYPES.index(str(item.type)) for item in split.items]),
        encode(segmenter, config, [(item.image, str(item.type)) for item in split.items]),
        Descriptions.of([item.description for item in split.items], FeatureExtractor(config, training_cache())),
    )
