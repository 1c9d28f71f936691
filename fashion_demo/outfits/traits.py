"""An item's traits, read from its cut-out and its description by one attention head for each facet."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.encoders.features import Inputs, Words
from fashion_demo.encoders.heads import Standardise, attend, attend_words, mask_prior
from fashion_demo.taxonomy import COLOURS, FAULTS, FORMALITY, PATTERNS, TYPES, WARMTH

type Kinds = dict[str, str]  # each kind's type
type Chances = dict[str, Tensor]  # for each trait, (items, values)

# Each trait, and the facet whose attention reads it.
TRAITS = frozendict(
    colour="colour",
    second_colour="colour",
    pattern="pattern",
    loudness="pattern",
    formality="formality",
    warmth="season",
    kind="shape",
)
WORDED = ("colour", "pattern", "formality", "warmth")  # the traits that a description bears on
RESIDUAL = 96

_KEY, _VALUE, _WORD = 48, 48, 64
_MASK_STRENGTH = 3.0


def trait_values(kinds: Kinds) -> dict[str, tuple[str | int, ...]]:
    values = COLOURS, ("", *COLOURS), PATTERNS, (0, 1, 2), tuple(FORMALITY), tuple(WARMTH), tuple(kinds)
    return dict(zip(TRAITS, values, strict=True))


class Reading(NamedTuple):
    """Logits of each trait from three sources, which add up, and the attention behind them."""

    from_regions: Chances
    from_pooled: Chances
    from_words: Chances
    residual: Tensor  # (items, RESIDUAL): the rest of what the cut-out shows
    regions: Tensor  # (items, facets, regions)
    words: Tensor  # (items, facets, words)

    def logits(self) -> Chances:
        return {t: self.from_regions[t] + self.from_pooled[t] + self.from_words.get(t, 0) for t in TRAITS}

    def chances(self) -> Chances:
        return {trait: logits.float().softmax(dim=1) for trait, logits in self.logits().items()}


class TraitReader(nn.Module):
    components: Tensor  # of the pooled vectors: those that vary most between items and least between photos of one
    prototypes: Tensor  # a text vector for each kind
    allowed: Tensor  # (types, kinds)

    def __init__(self, channels: int, kinds: Kinds) -> None:
        super().__init__()
        self.channels, self.values, heads = channels, trait_values(kinds), len(FAULTS)
        sizes = {trait: len(values) for trait, values in self.values.items()}
        self.standardise_regions = Standardise(channels)
        self.standardise_pooled = Standardise(channels)
        self.standardise_words = Standardise(channels)
        self.project = nn.Linear(channels, _KEY + heads * _VALUE)
        self.paint = nn.Sequential(nn.Linear(3, 64), nn.GELU(), nn.Linear(64, _KEY + _VALUE))
        self.score_regions = nn.Conv2d(_KEY, heads, 3, padding=1)
        self.read_regions = nn.ModuleDict({trait: nn.Linear(_VALUE, size) for trait, size in sizes.items()})
        self.read_pooled = nn.ModuleDict({trait: nn.Linear(2 * RESIDUAL, size) for trait, size in sizes.items()})
        self.project_words = nn.Sequential(nn.Dropout(0.2), nn.Linear(channels, _WORD), nn.GELU())
        self.score_words = nn.Linear(_WORD, heads)
        self.read_words = nn.ModuleDict({trait: nn.Linear(_WORD, sizes[trait]) for trait in WORDED})
        self.by_type = nn.ModuleDict({trait: nn.Linear(len(TYPES), size, bias=False) for trait, size in sizes.items()})
        self.dropout = nn.Dropout(0.25)
        self.register_buffer("components", torch.zeros(channels, 2 * RESIDUAL))
        self.register_buffer("prototypes", torch.zeros(len(kinds), channels, dtype=torch.float16))
        allowed = torch.tensor([[own == type_ for own in kinds.values()] for type_ in TYPES])
        self.register_buffer("allowed", allowed, persistent=False)

    def forward(self, inputs: Inputs, types: Tensor, words: Words, gain: Tensor | None = None) -> Reading:
        regions, attended = self._attend_regions(inputs, gain)
        pooled = self.summarise(inputs.pooled)
        typed, dropped = functional.one_hot(types, len(TYPES)).float(), self.dropout(pooled)
        from_regions = {t: self.read_regions[t](attended[:, FAULTS.index(facet)]) for t, facet in TRAITS.items()}
        from_pooled = {t: self.read_pooled[t](dropped) + self.by_type[t](typed) for t in TRAITS}
        zero_shot = 60 * functional.normalize(inputs.pooled.float(), dim=1) @ self.prototypes.float().T
        from_pooled["kind"] = (from_pooled["kind"] + zero_shot).masked_fill(~self.allowed[types], -1e4)
        weights, from_words = self.read_description(words)
        return Reading(from_regions, from_pooled, from_words, pooled[:, :RESIDUAL].float(), regions, weights)

    def summarise(self, pooled: Tensor) -> Tensor:
        return self.standardise_pooled(pooled.float()) @ self.components

    def read_description(self, words: Words) -> tuple[Tensor, Chances]:
        hidden = self.project_words(self.standardise_words(words.vectors))
        weights = attend_words(self.score_words(hidden).mT, words.present[:, None])
        said = words.present.any(dim=1, keepdim=True)
        attended = weights.to(hidden.dtype) @ hidden
        return weights, {t: said * self.read_words[t](attended[:, FAULTS.index(TRAITS[t])]) for t in WORDED}

    def corrected(self, chances: Chances, corrections: Mapping[str, str | int]) -> Chances:
        """One item's chances, with those of the corrected traits made certain."""
        certain = {}
        for trait, value in corrections.items():
            if (index := self.index(trait, value)) is not None:
                certain[trait] = functional.one_hot(torch.tensor([index]), len(self.values[trait])).float()
        return chances | certain

    def index(self, trait: str, value: str | int) -> int | None:
        """A kind that the model lacks counts as the nearest that it has: a "hooded rain jacket" is a jacket."""
        words = str(value).split()
        endings = [value, *(" ".join(words[start:]) for start in range(1, len(words)))]
        return next((self.values[trait].index(own) for own in endings if own in self.values[trait]), None)

    def _attend_regions(self, inputs: Inputs, gain: Tensor | None) -> tuple[Tensor, Tensor]:
        """From the encoder's middle layer, where a region still shows its own place, and the region's mean colour."""
        x = self.standardise_regions(inputs.regions[..., : self.channels].float())
        x = self.project(x * self.dropout(torch.ones_like(x[:, :1])))
        painted = self.paint(8 * (inputs.colours.float() - 0.5))
        x = functional.gelu(x + functional.pad(painted, (0, x.shape[2] - painted.shape[2])))  # colour is the first head
        side = round(x.shape[1] ** 0.5)
        logits = self.score_regions(x[..., :_KEY].mT.unflatten(2, (side, side))).flatten(2)
        weights = attend(logits + mask_prior(inputs.coverage, _MASK_STRENGTH)[:, None], gain)
        values = x[..., _KEY:].unflatten(2, (len(FAULTS), _VALUE)).transpose(1, 2)
        return weights, (weights[:, :, None].to(values.dtype) @ values)[:, :, 0]


def fusion_prior(attention: Tensor) -> Tensor:
    """Logits for a fusion to start from: the facets' attention together."""
    return attention.detach().mean(dim=1).clamp(min=1e-12).log()
