"""A fusion turns an item's regions and words into one vector. This is what all fusions share."""

from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from torch import Tensor, nn

from fashion_demo.encoders.features import Words

FUSIONS: dict[str, type[Fusion]] = {}


@dataclass(frozen=True)
class FusionConfig:
    name: str
    channels: int  # of a region vector
    word_channels: int
    size: int  # d in the paper
    hops: int = 2  # R
    factor: int = 2  # p, of MFB
    dropout: float = 0.0


class Batch(NamedTuple):
    regions: Tensor  # (items, regions, channels), of the encoder's last layer
    pooled: Tensor  # (items, channels)
    words: Words
    prior: Tensor | None = None  # (items, regions): logits of where the traits were read
    gain: Tensor | None = None  # (items, regions): see `attend`


class Fused(NamedTuple):
    vector: Tensor
    regions: Tensor  # the weight that each region had
    words: Tensor
    photo: Tensor | None = None  # in the common space, for the paper's auxiliary losses
    sentence: Tensor | None = None


class Fusion(nn.Module):
    """A subclass with a `name` can be trained with `--fusion NAME`, and served."""

    loss: ClassVar[Literal["listwise", "triplet"]] = "listwise"
    default_size: ClassVar[int] = 128
    default_dropout: ClassVar[float] = 0.2
    space_size: ClassVar[int] = 128

    size: int  # of the fused vector
    direct = 0  # how many of its last numbers are already comparable between items

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        if name:
            FUSIONS[name] = cls

    def __init__(self, config: FusionConfig) -> None:
        super().__init__()

    def prepare(self, samples: Batch, noise: Tensor) -> None:
        """Measure any statistics before training. `noise` is how pooled vectors move while the item stays the same."""
