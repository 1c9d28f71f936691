"""What all captioners share: a trainable encoder, and an LSTM that attends to its regions for each word."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.encoders.base import Encoder
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.features import Inputs

CAPTIONERS: dict[str, type[Captioner]] = {}

type State = tuple[Tensor, ...]  # each has a row for each caption


@dataclass(frozen=True)
class CaptionerConfig:
    name: str
    vocabulary: tuple[str, ...]
    hidden: int
    width: int
    dropout: float = 0.3
    channels: int = 0  # how many of a region's last channels it reads; 0 is all
    hints: int = 0  # how many probabilities of labels it is given
    looks: int = 0  # how many looks it can be asked for


class Context(NamedTuple):
    """What the decoder can look at."""

    regions: Tensor  # (photos, regions, width)
    keys: Tensor  # (photos, regions, size): W_1 a_i + b
    summary: Tensor  # (photos, width): sets the LSTM's first state
    prior: Tensor  # (photos, regions): added to the attention's logits


class Captioner(nn.Module):
    """A subclass with a `name` can be named in a `CaptionerConfig`."""

    encoder: nn.Module  # the part that carries over from attribute captions to style captions

    def __init_subclass__(cls, name: str | None = None) -> None:
        super().__init_subclass__()
        if name:
            CAPTIONERS[name] = cls

    def __init__(self, config: CaptionerConfig, encoder: EncoderConfig) -> None:
        super().__init__()
        self.config = config

    @property
    def tuned(self) -> Encoder | None:
        """The image encoder, where the captioner fine-tunes its own."""
        return next((module for module in self.encoder.modules() if isinstance(module, Encoder)), None)

    def context(self, inputs: Inputs, hints: Tensor, looks: Tensor, chosen: Tensor | None = None) -> Context:
        """`looks` counts from 1, and 0 leaves the look open. `chosen`, (photos, count), keeps only those regions."""
        raise NotImplementedError

    def insist(self, context: Context, looks: Tensor, extra: float) -> Context:
        """The context with its look counted so many times more."""
        return context

    def start(self, context: Context) -> State:
        raise NotImplementedError

    def step(self, context: Context, state: State, previous: Tensor) -> tuple[State, Tensor, Tensor]:
        """From the previous word: the new state, what `next_word` reads, and the attention."""
        raise NotImplementedError

    def next_word(self, output: Tensor) -> Tensor:
        """Log-probabilities."""
        raise NotImplementedError

    def forward(self, context: Context, previous: Tensor) -> tuple[Tensor, Tensor]:
        """Given the true words so far: log-probabilities and attention, each (photos, words, ...)."""
        state, outputs, attentions = self.start(context), [], []
        for words in previous.T:
            state, output, attention = self.step(context, state, words)
            outputs.append(output)
            attentions.append(attention)
        return self.next_word(torch.stack(outputs, dim=1)), torch.stack(attentions, dim=1)
