"""An item as the models know it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
lazy from torch import Tensor

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_NAME, checked_text
from fashion_demo.taxonomy import COLOURS, FORMALITY, PATTERN_WORDS, PATTERNS, WARMTH
lazy from fashion_demo.encoders.features import Features, Mask
lazy from fashion_demo.encoders.frames import Map

type Corrections = frozendict[str, str | int]

_CHOICES: frozendict[str, tuple[str | int, ...]] = frozendict(
    colour=COLOURS, pattern=PATTERNS, formality=tuple(FORMALITY), warmth=tuple(WARMTH)
)


@dataclass(frozen=True)
class Traits:
    kind: str
    colour: str
    pattern: str
    formality: int
    warmth: int

    def name(self, colour: bool = True, pattern: bool = True) -> str:
        """Such as "navy striped shirt"."""
        colour_words = {"multi": "multicoloured"}.get(self.colour, self.colour.replace("-", " "))
        words = colour_words * colour, PATTERN_WORDS[self.pattern] * pattern
        return " ".join([*(word for word in words if word not in self.kind), self.kind])


@dataclass(frozen=True, eq=False)
class Item:
    """Made by `Stylist.item`. It holds features and no pixels, so thousands fit in memory."""

    name: str
    type: str
    description: str | None
    traits: Traits
    corrections: Corrections = field(repr=False)  # the traits that she gave
    level_chances: Tensor = field(repr=False)  # (2, 5): of each formality and each warmth; certain where corrected
    digest: str = field(repr=False)  # of the photo and the mask
    photo_digest: str = field(repr=False)
    mask_levels: Mask = field(repr=False)
    words: tuple[str, ...] = field(repr=False)
    features: Features = field(repr=False)
    word_vectors: Tensor = field(repr=False)
    match_features: Features = field(repr=False)  # the same, unless the fusion has another encoder
    match_word_vectors: Tensor = field(repr=False)
    encoders: tuple[str, ...] = field(repr=False)  # the keys of those that made the features

    @property
    def mask(self) -> Map:
        """From 0 to 1, over the whole upright photo."""
        return np.divide(self.mask_levels, 255, dtype=np.float32)

    @property
    def key(self) -> tuple[str, ...]:
        """All that the models see. Sorting by it makes results independent of the order given."""
        return self.digest, self.type, self.description or "", repr(sorted(self.corrections.items()))


def checked_corrections(traits: object) -> Corrections:
    if not isinstance(traits, Mapping | None):
        raise InputError("Give the traits as a dict, such as {'colour': 'navy'}.")
    checked: dict[str, str | int] = {}
    for trait, value in (traits or {}).items():
        if trait == "kind":
            checked |= (
                {trait: " ".join(kind.lower().split())} if (kind := checked_text(value, MAX_NAME, "kind")) else {}
            )
        elif trait not in _CHOICES:
            raise InputError(f"“{trait}” is not a trait. Use kind, {', '.join(_CHOICES)}.")
        elif (key := str(value).strip().lower().replace(" ", "-")) in (known := {str(c): c for c in _CHOICES[trait]}):
            checked[trait] = known[key]
        else:
            raise InputError(f"“{value}” is not a {trait}. Use one of: {', '.join(known)}.")
    return frozendict(checked)
