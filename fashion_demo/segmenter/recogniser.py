"""The second look, at a cut-out: SigLIP's own reading of it, and a probe trained on cut-outs of known types."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.encoders.heads import LinearProbe
from fashion_demo.taxonomy import TYPES

JUMPSUIT = "jumpsuit"  # of the type all-body, but captions are not for it
CLASSES = (*TYPES, JUMPSUIT)

type Prompts = dict[str, str | None]  # what to compare a cut-out with, and each one's class; None is not clothing

_SHARPNESS = 100.0  # about SigLIP's own logit scale


class Recognition(NamedTuple):
    types: dict[str, float]  # probabilities, supposing that it is clothing
    dress: float  # the probability that it is a dress
    no_clothes: float
    name: str  # such as "trousers" or "an animal"

    @property
    def type(self) -> str:
        return max(self.types, key=self.types.__getitem__)

    @property
    def may_be_dress(self) -> bool:
        """Generous where a short dress is easily taken for a top: refusing a dress is worse than captioning a tunic."""
        return self.no_clothes < 0.5 and self.dress >= (0.1 if self.type == "tops" else 0.25)


class Recogniser(nn.Module):
    prototypes: Tensor  # a text vector for each prompt
    members: Tensor
    decoder_weight: Tensor  # how much the decoder's first opinion counts: on a flat item, and on a worn one

    def __init__(self, channels: int, prompts: Prompts) -> None:
        super().__init__()
        self.names = list(prompts)
        members = [[class_ == own for own in prompts.values()] for class_ in (*CLASSES, None)]
        self.register_buffer("members", torch.tensor(members), persistent=False)
        self.register_buffer("prototypes", torch.zeros(len(prompts), channels))
        self.register_buffer("decoder_weight", torch.zeros(2))
        self.probe = LinearProbe(channels, len(CLASSES))

    def similarities(self, pooled: Tensor) -> Tensor:
        return _SHARPNESS * nn.functional.normalize(pooled.float(), dim=1) @ self.prototypes.T

    def zero_shot(self, pooled: Tensor) -> Tensor:
        """Log-probabilities of each class, and last of no clothing, from the text vectors alone."""
        grouped = self.similarities(pooled)[:, None].masked_fill(~self.members, -1e4)
        return grouped.logsumexp(dim=2).log_softmax(dim=1)

    def prior(self, pooled: Tensor) -> Tensor:
        """What the probe adds to."""
        return self.zero_shot(pooled)[:, :-1]

    def forward(self, pooled: Tensor, first_opinions: Tensor, worn: Tensor) -> Tensor:
        """The classes' probabilities. `first_opinions` are the decoder's log-probabilities of each type."""
        first = (
            self.decoder_weight[worn.long(), None] * first_opinions[:, [*range(len(TYPES)), TYPES.index("all-body")]]
        )
        return (self.prior(pooled) + self.probe(pooled) + first).softmax(dim=1)

    def recognise(self, pooled: Tensor, first_opinion: Tensor, worn: Tensor) -> Recognition:
        chances = self(pooled[None], first_opinion[None], worn[None])[0]
        types, no_clothes = (
            dict(zip(CLASSES, chances.tolist(), strict=True)),
            float(self.zero_shot(pooled[None])[0, -1].exp()),
        )
        dress = types["all-body"]
        types["all-body"] += types.pop(JUMPSUIT)
        group = self.members[-1 if no_clothes > 0.5 else int(chances.argmax())]
        name = self.names[int(self.similarities(pooled[None])[0].masked_fill(~group, -torch.inf).argmax())]
        return Recognition(types, dress, no_clothes, name)
