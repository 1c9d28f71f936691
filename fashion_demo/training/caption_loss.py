"""What a captioner is trained to do: predict each word, while looking at the part of the dress that it names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fashion_demo.captions.network import Network, Scene
from fashion_demo.captions.vocabulary import END, UNKNOWN, tokenise

_PADDING = -100
_REGIONS = 64  # of each photo, in a training step

# Where on a dress each kind of phrase is, from its top (0) to its hem (1). Nothing labels places in the data,
# and left alone the decoder looks anywhere for a word that it can guess, such as "neck" after "round".
_ZONES = {
    r"\S*neck\S*|collar|lapels|straps|shoulders?|\S+-shoulder|hood|yoke|strapless|strappy": (0.0, 0.25),
    r"\S*sleeve\S*|cuffs": (0.0, 0.55),
    r"waist|belt": (0.2, 0.55),
    r"hem|skirt|\S+-length|mini|midi|maxi": (0.6, 1.0),
}
_LINK = re.compile(r",|an?|and|with|in|the|at|dress|this|on|to|of|that|is")


class Targets(NamedTuple):
    words: Tensor  # (captions, steps): ends with END, then padding
    zones: Tensor  # (captions, steps, 2)


class Batch(NamedTuple):
    inputs: tuple[Tensor, ...]  # the encoder's arguments; the default's last is the garment probe's logits
    targets: Targets
    tags: Tensor  # (captions, tags): what else is known of each dress


def make_targets(captions: Sequence[str], vocabulary: Sequence[str]) -> Targets:
    number = {word: index for index, word in enumerate(vocabulary)}
    tokens = [tokenise(caption) for caption in captions]
    words = [torch.tensor([*(number.get(token, UNKNOWN) for token in caption), END]) for caption in tokens]
    zones = [torch.tensor([*_zones(caption), (0.0, 1.0)]) for caption in tokens]
    return Targets(pad_sequence(words, True, _PADDING), pad_sequence(zones, True))


def select(targets: Targets, rows: Tensor) -> Targets:
    steps = int((targets.words[rows] != _PADDING).sum(dim=1).max())
    return Targets(targets.words[rows, :steps], targets.zones[rows, :steps])


def _zones(tokens: Sequence[str]) -> list[tuple[float, float]]:
    """A part's name has its zone, and so do the words that describe it, as in "small stand-up collar"."""
    zones: list[tuple[float, float]] = []
    noun = None
    for token in reversed(tokens):
        own = next((zone for words, zone in _ZONES.items() if re.fullmatch(words, token)), None)
        noun = None if _LINK.fullmatch(token) else noun
        zones.append(noun or own or (0.0, 1.0))
        is_adjective = token.endswith(("less", "ed", "-length", "mini", "midi", "maxi", "py"))
        noun = noun or (None if is_adjective else own)
    return zones[::-1]


def heights(garment: Tensor) -> Tensor:
    """How far down the dress each region is: 0 at its top, 1 at its hem."""
    side = round(garment.shape[1] ** 0.5)
    rows = (2 * garment.sigmoid().unflatten(1, (side, side)).amax(dim=2)).clamp(max=1) ** 2
    return ((rows.cumsum(dim=1) - rows / 2) / rows.sum(dim=1, keepdim=True)).repeat_interleave(side, dim=1)


class CaptionLoss(nn.Module):
    def __init__(self, network: Network, tags: int, guided: bool) -> None:
        super().__init__()
        self.network = network
        self.guided = guided
        self.tagger = nn.Linear(2 * network.decoder.key.in_features, max(tags, 1))

    def forward(self, batch: Batch) -> Tensor:
        words, zones = batch.targets
        if not (self.training and self.guided):
            return self._predict(self.network.encoder(*batch.inputs), words)[0]
        # Attention hardly leaves the dress, so the other regions would only cost time.
        garment = batch.inputs[-1]
        chosen = (garment.sigmoid() + 0.5 * torch.rand_like(garment)).topk(min(_REGIONS, garment.shape[1])).indices
        scene = self.network.encoder(*batch.inputs, chosen)
        # Without its summary, the decoder has to get everything through attention.
        scene = scene._replace(summary=scene.summary * (torch.rand_like(scene.summary[:, :1]) > 0.15))
        loss, attention = self._predict(scene, words)

        height, coverage = (values.gather(1, chosen)[:, None] for values in (heights(garment), garment.sigmoid()))
        in_zone = (height >= zones[..., :1]) & (height <= zones[..., 1:])
        on_target = (attention * in_zone * coverage).sum(dim=2)
        loss = loss - 0.5 * (on_target[words != _PADDING] + 0.01).log().mean()
        if batch.tags.shape[1]:
            seen = torch.cat([scene.summary, (scene.prior.softmax(dim=1)[:, None] @ scene.regions)[:, 0]], dim=1)
            misses = nn.functional.binary_cross_entropy_with_logits(self.tagger(seen), batch.tags, reduction="sum")
            loss = loss + 0.05 * misses / len(words)
        return loss

    def _predict(self, scene: Scene, words: Tensor) -> tuple[Tensor, Tensor]:
        """The mean loss over the words, and the attention for each."""
        previous = nn.functional.pad(words[:, :-1], (1, 0), value=END).clamp(min=END)
        log_probabilities, attention = self.network.decoder(scene, previous)
        loss = nn.functional.nll_loss(log_probabilities.flatten(0, 1), words.flatten(), ignore_index=_PADDING)
        return loss, attention
