"""A stylist's sense: how likely each pair of items is to have each fault, and what that costs an outfit.

Each facet has its own small networks, which read only the traits that bear on it. Their logits are averaged.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.outfits.traits import RESIDUAL, TRAITS, Chances, Kinds, trait_values
from fashion_demo.taxonomy import FAULTS, TYPES

_READS = frozendict(
    colour=("colour", "second_colour", "pattern", "loudness"),
    pattern=("pattern", "loudness", "colour", "second_colour"),
    formality=("formality", "kind", "pattern", "loudness"),
    season=("warmth", "kind"),
    shape=("kind", "formality", "warmth"),
)
MEMBERS = 3

_SIZE, _HIDDEN = 24, 32
_NETWORKS = MEMBERS * len(FAULTS)
_MOST_MATCH = 6  # standard deviations; a lower cap makes a blank's best candidates tie
_SHARPNESS = 2.0  # of the soft maximum over pairs; sharp, so that more pairs do not add up to a fault


class Judge(nn.Module):
    reads: Tensor
    usual: Tensor  # each fault's probability in a usual outfit
    scale: Tensor  # in the score's logit: a usual outfit, a point of rating, and a standard deviation of the match

    size = _NETWORKS * _SIZE

    def __init__(self, kinds: Kinds) -> None:
        super().__init__()
        sizes = torch.tensor([*map(len, trait_values(kinds).values()), len(TYPES)])
        reads = torch.tensor([[*(trait in _READS[fault] for trait in TRAITS), True] for fault in FAULTS])
        reads = reads.repeat_interleave(sizes, dim=1).repeat_interleave(_SIZE, dim=0).repeat(MEMBERS, 1)
        self.register_buffer("reads", reads, persistent=False)
        self.from_traits = nn.Parameter(0.3 * torch.randn(reads.shape))
        self.from_residual = nn.Parameter(0.02 * torch.randn(self.size, RESIDUAL))
        self.hidden = nn.Parameter(torch.randn(_NETWORKS, 3 * _SIZE, _HIDDEN) / (3 * _SIZE) ** 0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(_NETWORKS, 1, _HIDDEN))
        self.output = nn.Parameter(torch.randn(_NETWORKS, _HIDDEN, 1) / _HIDDEN**0.5)
        self.output_bias = nn.Parameter(torch.full((_NETWORKS, 1, 1), -2.5))
        self.costs = nn.Parameter(torch.ones(len(FAULTS)))  # in points of rating
        self.oddness = nn.Linear(self.size, len(FAULTS))
        self.blamer = nn.Sequential(nn.Linear(3 * len(FAULTS) + len(TYPES), 32), nn.GELU(), nn.Linear(32, 1))
        self.register_buffer("usual", torch.zeros(len(FAULTS)))
        self.register_buffer("scale", torch.tensor([0.0, 1.0, 0.0]))

    def embed(self, chances: Chances, types: Tensor, residual: Tensor, trusted: Tensor) -> Tensor:
        """`trusted`, (items, facets), is 0 where a trait was corrected, so that the photo cannot overrule her."""
        traits = torch.cat([*(chances[trait] for trait in TRAITS), functional.one_hot(types, len(TYPES))], dim=1)
        rest = (residual @ self.from_residual.T) * trusted.repeat_interleave(_SIZE, dim=1).repeat(1, MEMBERS)
        return traits @ (self.from_traits * self.reads).T + rest

    def members(self, first: Tensor, second: Tensor) -> Tensor:
        """(..., members, faults): each network's logit, for embeddings that broadcast against each other."""
        first, second = (own.unflatten(-1, (_NETWORKS, _SIZE)) for own in (first, second))
        pair = torch.cat([first + second, first * second, (first - second).abs()], dim=-1)
        hidden = torch.baddbmm(self.hidden_bias, pair.flatten(0, -3).transpose(0, 1), self.hidden).relu()
        logits = torch.baddbmm(self.output_bias, hidden, self.output)[..., 0].T
        return logits.reshape(*pair.shape[:-2], MEMBERS, len(FAULTS)).float()

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        """(..., faults): each fault's logit in a pair."""
        return self.members(first, second).mean(dim=-2)

    def faults(self, pair_logits: Tensor, pairs: int = -2) -> Tensor:
        """Each fault's logit in an outfit, from those of its pairs along this dimension."""
        return (_SHARPNESS * pair_logits).logsumexp(dim=pairs) / _SHARPNESS

    def terms(self, pair_logits: Tensor, match: Tensor) -> Tensor:
        """(..., facets): what each adds to the score's logit. `match` is the outfit's standard score."""
        chances = self.faults(pair_logits).sigmoid()
        matched = self.scale[2] * _MOST_MATCH * (match[..., None] / _MOST_MATCH).tanh()
        # A good match counts only as far as there is no fault: it cannot make up for a clash.
        matched = matched.minimum(matched * (1 - chances).prod(dim=-1, keepdim=True))
        return torch.cat([self.scale[1] * self.costs.abs() * (self.usual - chances), matched], dim=-1)

    def score(self, total: Tensor) -> Tensor:
        """0 to 100, from the sum of the terms."""
        return 100 * (self.scale[0] + total).sigmoid()

    def blame(self, embeddings: Tensor, types: Tensor, chances: Tensor) -> Tensor:
        """Logits of which item to change, from each fault's chance in each pair (..., items, items, faults)."""
        worst = chances.amax(dim=-2)
        parts = chances.sum(dim=-2), worst, worst * self.oddness(embeddings).tanh()
        return self.blamer(torch.cat([*parts, functional.one_hot(types, len(TYPES))], dim=-1))[..., 0].float()
