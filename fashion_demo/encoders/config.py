"""What an encoder is and what it is fed. Every checkpoint stores this, because its weights depend on it."""

import hashlib
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class EncoderConfig:
    name: str  # a Hub id or a folder
    revision: str | None
    architecture: str  # a key of ENCODERS
    channels: int  # of the pooled vector, and of a region at the last of `layers`
    patch: int  # a region's side, in pixels
    mean: tuple[float, ...]
    std: tuple[float, ...]
    layers: tuple[int, ...]  # a region's vector joins these layers' outputs, counted from 1
    grid: int = 10  # regions along each side of a cut-out
    max_stretch: float = 1.5  # how far a cut-out is stretched to fill the square
    margin: float = 0.05
    word_prompt: str = "womenswear product photo {}"  # makes "oatmeal" a colour and not a breakfast
    text_tokens: int = 64  # SigLIP's own padding; with less, it no longer knows synonyms
    registers: bool = False  # whether SigLIP's are kept whole at a smaller grid

    @property
    def region_channels(self) -> int:
        return self.channels * len(self.layers)

    @property
    def side(self) -> int:
        return self.grid * self.patch

    @property
    def key(self) -> str:
        *settings, registers = astuple(self)
        return _key(*settings, "registers") if registers else _key(*settings)  # stored checkpoints hold this key

    @property
    def word_key(self) -> str:
        return _key(self.name, self.revision, self.word_prompt, self.text_tokens)


def _key(*settings: object) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]


HALF = (0.5, 0.5, 0.5)
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)

# A region of SigLIP's last layer says little about its own place, so attention reads the middle one too.
SIGLIP = EncoderConfig(
    "google/siglip-base-patch16-224",
    "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
    "siglip",
    768,
    16,
    HALF,
    HALF,
    (6, 12),
    registers=True,
)
DINOV2 = EncoderConfig(
    name="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    architecture="dinov2",
    channels=384,
    patch=14,
    mean=IMAGENET_MEAN,
    std=IMAGENET_STD,
    layers=(6, 9, 12),
)
