"""The second look, at a cut-out: SigLIP's own reading of it, and a probe trained on cut-outs of known types."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.encoders.features import Cutout
from fashion_demo.encoders.heads import LinearProbe
from fashion_demo.taxonomy import TYPES

JUMPSUIT = "jumpsuit"  # of the type all-body, but captions are not for it
CLASSES = (*TYPES, JUMPSUIT)

type Prompts = dict[str, str | None]  # what to compare a cut-out with, and each one's class; None is not clothing

_SHARPNESS = 100.0  # about SigLIP's own logit scale
_USUAL_SHARE = 0.1  # of its photo, for a worn item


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


class Sighting(NamedTuple):
    """All that is known of some cut-outs, a row each."""

    pooled: Tensor
    first_opinions: Tensor  # the decoder's log-probabilities of each type
    worn: Tensor
    shares: Tensor  # of their photos


def sighting(cutout: Cutout, pooled: Tensor, first_opinion: Tensor, worn: Tensor) -> Sighting:
    return Sighting(pooled[None], first_opinion[None], worn[None], torch.tensor([float(cutout.mask.mean()) / 255]))


class Recogniser(nn.Module):
    prototypes: Tensor  # a text vector for each prompt
    members: Tensor

    def __init__(self, channels: int, prompts: Prompts) -> None:
        super().__init__()
        self.names = list(prompts)
        members = [[class_ == own for own in prompts.values()] for class_ in (*CLASSES, None)]
        self.register_buffer("members", torch.tensor(members), persistent=False)
        self.register_buffer("prototypes", torch.zeros(len(prompts), channels))
        self.probe = LinearProbe(channels, len(CLASSES))
        self.ground_probe = LinearProbe(channels, 2)  # SigLIP alone takes a bare sheet or carpet for clothes
        self.trust = nn.Linear(2, 2)  # in SigLIP and in the decoder; a small part of a worn item tells SigLIP little

    def similarities(self, pooled: Tensor) -> Tensor:
        return _SHARPNESS * nn.functional.normalize(pooled.float(), dim=1) @ self.prototypes.T

    def zero_shot(self, pooled: Tensor) -> Tensor:
        """Log-probabilities of each class, and last of no clothing, from the text vectors alone."""
        grouped = self.similarities(pooled)[:, None].masked_fill(~self.members, -1e4)
        return grouped.logsumexp(dim=2).log_softmax(dim=1)

    def prior(self, pooled: Tensor) -> Tensor:
        """What the probe adds to."""
        return self.zero_shot(pooled)[:, :-1]

    def forward(self, seen: Sighting) -> Tensor:
        """The classes' probabilities."""
        worn = seen.worn.float()
        trust = self.trust(torch.stack([worn, worn * (seen.shares / _USUAL_SHARE + 1e-2).log()], dim=1)).exp()
        first = seen.first_opinions[:, [*range(len(TYPES)), TYPES.index("all-body")]]
        return (trust[:, :1] * (self.prior(seen.pooled) + self.probe(seen.pooled)) + trust[:, 1:] * first).softmax(
            dim=1
        )

    def recognise(self, cutout: Cutout, pooled: Tensor, first_opinion: Tensor, worn: Tensor) -> Recognition:
        chances = self(sighting(cutout, pooled, first_opinion, worn))[0]
        types = dict(zip(CLASSES, chances.tolist(), strict=True))
        other, ground = self.zero_shot(pooled[None])[0, -1].exp(), self.ground_probe(pooled[None]).softmax(dim=1)[0, 1]
        no_clothes = float(max(other, ground))  # the two overlap, so their doubts do not add up
        dress = types["all-body"]
        types["all-body"] += types.pop(JUMPSUIT)
        group = self.members[-1 if no_clothes > 0.5 else int(chances.argmax())]
        name = self.names[int(self.similarities(pooled[None])[0].masked_fill(~group, -torch.inf).argmax())]
        return Recognition(types, dress, no_clothes, name)
