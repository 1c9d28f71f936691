"""Attr2Style's network: an encoder, and an LSTM that attends to its regions for each word (Xu et al. 2015).

The backbone is frozen, so the encoder here is the trainable part that carries over from attribute captions
to style captions.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.backbone.probes import Standardise, garment_mean, garment_prior


@dataclass(frozen=True)
class NetworkConfig:
    vocabulary: tuple[str, ...]
    hidden: int
    width: int = 256
    dropout: float = 0.3
    garment_strength: float = 5.0


class Scene(NamedTuple):
    """What the decoder can look at."""

    regions: Tensor  # (photos, regions, width)
    summary: Tensor  # (photos, width): sets the LSTM's first state
    prior: Tensor  # (photos, regions): added to the attention's logits


State = tuple[Tensor, Tensor]


class Encoder(nn.Module):
    def __init__(self, config: NetworkConfig, channels: int, regions: int) -> None:
        super().__init__()
        self.garment_strength = config.garment_strength
        self.standardise = Standardise(2 * channels)
        self.project = nn.Linear(channels, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.places = nn.Parameter(0.1 * torch.randn(regions, config.width))
        self.refine = nn.Sequential(nn.GELU(), nn.Linear(config.width, config.width), nn.LayerNorm(config.width))
        self.summarise = nn.Sequential(
            nn.Dropout(0.5), nn.Linear(2 * channels, config.width), nn.LayerNorm(config.width)
        )

    def forward(self, regions: Tensor, pooled: Tensor, garment: Tensor, chosen: Tensor | None = None) -> Scene:
        """The scene has only the regions at the indices `chosen`, (photos, count), if they are given."""
        glanced = garment - 2 * torch.randn_like(garment).abs() if self.training else garment  # a part each time
        summary = self.summarise(self.standardise(overview(regions, pooled, glanced)))
        places: Tensor = self.places
        if chosen is not None:
            places = nn.functional.embedding(chosen, places)
            regions, garment = regions[torch.arange(len(chosen))[:, None], chosen], garment.gather(1, chosen)
        kept = self.dropout(torch.ones_like(regions[:, :1], dtype=torch.float32))  # the same channels in every region
        encoded = self.refine(self.project(regions * kept) + places)
        return Scene(encoded, summary, garment_prior(garment, self.garment_strength))


def overview(regions: Tensor, pooled: Tensor, garment: Tensor) -> Tensor:
    """The whole photo and the dress alone, side by side."""
    return torch.cat([pooled.float(), garment_mean(regions, garment).float()], dim=1)


class Decoder(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        width, hidden, half = config.width, config.hidden, config.width // 2
        self.embed = nn.Embedding(len(config.vocabulary), half)
        self.begin = nn.Linear(width, 2 * hidden)
        self.recall = nn.Linear(width, half)
        self.lstm = nn.LSTMCell(half + width, hidden)
        self.key = nn.Linear(width, width // 4)
        self.query = nn.Linear(hidden, width // 4, bias=False)
        self.score = nn.Linear(width // 4, 1, bias=False)
        self.dropout = nn.Dropout(config.dropout)
        self.predict = nn.Sequential(
            nn.Linear(hidden + width, width), nn.GELU(), self.dropout, nn.Linear(width, len(config.vocabulary))
        )

    def start(self, scene: Scene) -> tuple[Tensor, State, Tensor]:
        """The regions' attention keys, the first state, and an empty first glimpse."""
        hidden, cell = self.begin(self.dropout(scene.summary)).tanh().chunk(2, dim=1)
        return self.key(scene.regions), (hidden, cell), torch.zeros_like(scene.summary)

    def step(
        self, scene: Scene, keys: Tensor, state: State, glimpse: Tensor, previous: Tensor
    ) -> tuple[State, Tensor, Tensor]:
        """Read the previous word and look again: the new state, the glimpse, and the attention that made it."""
        state = self.lstm(
            self.dropout(torch.cat([self.embed(previous) + self.recall(scene.summary), glimpse], dim=1)), state
        )
        logits = self.score((keys + self.query(state[0])[:, None]).tanh())[..., 0]
        attention = (logits.float() + scene.prior).softmax(dim=1)
        return state, (attention[:, None] @ scene.regions)[:, 0], attention

    def next_word(self, hidden: Tensor, glimpse: Tensor) -> Tensor:
        logits: Tensor = self.predict(self.dropout(torch.cat([hidden, glimpse], dim=-1)))
        return logits.float().log_softmax(dim=-1)

    def forward(self, scene: Scene, previous: Tensor) -> tuple[Tensor, Tensor]:
        """Given the true words so far: log-probabilities and attention, each (photos, words, ...)."""
        keys, state, glimpse = self.start(scene)
        steps = []
        for words in previous.T:
            state, glimpse, attention = self.step(scene, keys, state, glimpse, words)
            steps.append((state[0], glimpse, attention))
        hidden, glimpses, attentions = (torch.stack(values, dim=1) for values in zip(*steps, strict=True))
        return self.next_word(hidden, glimpses), attentions


class Network(nn.Module):
    def __init__(self, config: NetworkConfig, encoder: nn.Module) -> None:
        super().__init__()
        self.vocabulary = config.vocabulary
        self.encoder = encoder
        self.decoder = Decoder(config)
