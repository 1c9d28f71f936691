"""What a photo shows: SigLIP's own reading of it, corrected by a probe trained on the catalogue."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.backbone.probes import LabelProbe
from fashion_demo.taxonomy import TYPES

# What to compare a photo with, and each one's type; None is not a piece at all.
Sights = dict[str, str | None]

_SHARPNESS = 100.0  # about SigLIP's own logit scale


class Sighting(NamedTuple):
    type: str  # the likeliest, even if the photo shows no piece
    name: str  # such as "trousers" or "an animal"
    dress: float  # the chance that it is a dress or a jumpsuit

    @property
    def may_be_dress(self) -> bool:
        """Generous where a short dress is easily taken for it: refusing a dress is worse than captioning a tunic."""
        return self.dress >= (0.02 if self.type in ("tops", "outerwear") else 0.15)


class Recogniser(nn.Module):
    prototypes: Tensor  # a text vector for each sight
    members: Tensor

    def __init__(self, channels: int, sights: Sights) -> None:
        super().__init__()
        self.names = list(sights)
        members = [[type_ == own for own in sights.values()] for type_ in (*TYPES, None)]
        self.register_buffer("members", torch.tensor(members), persistent=False)
        self.register_buffer("prototypes", torch.zeros(len(sights), channels))
        self.probe = LabelProbe(channels, len(TYPES))

    def similarities(self, pooled: Tensor) -> Tensor:
        return _SHARPNESS * nn.functional.normalize(pooled.float(), dim=1) @ self.prototypes.T

    def untrained(self, pooled: Tensor) -> Tensor:
        """Log-probabilities of each type, and last of no piece, from the text vectors alone."""
        grouped = self.similarities(pooled)[:, None].masked_fill(~self.members, -torch.inf)
        return grouped.logsumexp(dim=2).log_softmax(dim=1)

    def forward(self, pooled: Tensor, trust: float = 1.0) -> Tensor:
        logits: Tensor = self.untrained(pooled)[:, :-1] + trust * self.probe(pooled.float())
        return logits

    def recognise(self, pooled: Tensor, trust: float) -> Sighting:
        chances = self(pooled[None], trust)[0].softmax(dim=0)
        type_, no_piece = int(chances.argmax()), float(self.untrained(pooled[None])[0, -1].exp())
        group = self.members[-1 if no_piece > 0.5 else type_]
        name = self.names[int(self.similarities(pooled[None])[0].masked_fill(~group, -torch.inf).argmax())]
        return Sighting(TYPES[type_], name, (1 - no_piece) * float(chances[TYPES.index("all-body")]))
