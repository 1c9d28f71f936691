"""What a captioner is trained to do: predict each word, while looking at the part of the dress that it names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fashion_demo.captions.captioners.base import Captioner
from fashion_demo.captions.vocabulary import END, UNKNOWN, tokenise
from fashion_demo.encoders.features import Inputs
from fashion_demo.encoders.heads import pool

_PADDING = -100
_REGIONS = 56  # of each photo, in a training step
_UNLIKELIHOOD = 3.0

# Where on a dress each kind of phrase is, from its top (0) to its hem (1). Nothing labels places in the data,
# and left alone the decoder looks anywhere for a word that it can guess, such as "neck" after "round".
_ZONES = frozendict(
    {
        r"\S*neck\S*|collar|lapels|straps|shoulders?|\S+-shoulder|hood|yoke|strapless|strappy": (0.0, 0.25),
        r"\S*sleeve\S*|cuffs": (0.0, 0.55),
        r"waist\S*|belt": (0.2, 0.55),
        r"hem|hemline|slit|skirt|\S+-length|mini|midi|maxi": (0.6, 1.0),
    }
)
_LINK = re.compile(r",|an?|and|with|in|the|at|dress|this|on|to|of|that|is")


class Targets(NamedTuple):
    words: Tensor  # (captions, steps): ends with END, then padding
    zones: Tensor  # (captions, steps, 2)


class Batch(NamedTuple):
    inputs: Inputs | Tensor  # features, or pixels for a captioner that fine-tunes its encoder
    hints: Tensor
    looks: Tensor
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


def heights(coverage: Tensor) -> Tensor:
    """How far down the dress each region is: 0 at its top, 1 at its hem."""
    side = round(coverage.shape[1] ** 0.5)
    rows = (2 * coverage.unflatten(1, (side, side)).amax(dim=2)).clamp(max=1) ** 2
    return ((rows.cumsum(dim=1) - rows / 2) / rows.sum(dim=1, keepdim=True).clamp(min=1e-6)).repeat_interleave(
        side, dim=1
    )


def inputs_of(captioner: Captioner, given: Inputs | Tensor) -> Inputs:
    if isinstance(given, Inputs):
        return given
    assert captioner.tuned
    regions, pooled = captioner.tuned(given)
    return Inputs(regions, pooled, torch.ones_like(regions[..., 0]), regions[..., :0])


class CaptionLoss(nn.Module):
    """The paper's captioner learns only to predict each word. The default is also `guided` by the other terms."""

    may_recur: Tensor

    def __init__(self, captioner: Captioner, tags: int, guided: bool) -> None:
        super().__init__()
        self.captioner = captioner
        self.guided = guided
        self.tagger = nn.Linear(2 * captioner.config.width, max(tags, 1))
        links = [bool(_LINK.fullmatch(word)) or word == "for" for word in captioner.config.vocabulary]
        self.register_buffer("may_recur", torch.tensor(links), persistent=False)

    def forward(self, batch: Batch) -> Tensor:
        (words, zones), inputs = batch.targets, inputs_of(self.captioner, batch.inputs)
        guided, coverage, chosen = self.training and self.guided, inputs.coverage.float(), None
        if guided:  # attention hardly leaves the dress, so the other regions would only cost time
            chosen = (coverage + 0.7 * torch.rand_like(coverage)).topk(min(_REGIONS, coverage.shape[1])).indices
        context = self.captioner.context(inputs, batch.hints, batch.looks, chosen)
        previous, present = nn.functional.pad(words[:, :-1], (1, 0), value=END).clamp(min=END), words != _PADDING
        log_probabilities, attention = self.captioner(context, previous)
        loss = nn.functional.nll_loss(log_probabilities[present], words[present])
        if chosen is None:
            return loss

        height, covered = (values.gather(1, chosen)[:, None] for values in (heights(coverage), coverage))
        on_target = (attention * ((height >= zones[..., :1]) & (height <= zones[..., 1:])) * covered).sum(dim=2)
        loss = loss - 0.5 * (on_target[present] + 0.01).log().mean() + self._repeats(log_probabilities, previous, words)
        if batch.tags.shape[1]:
            seen = torch.cat([context.summary, pool(context.prior.softmax(dim=1), context.regions)], dim=1)
            misses = nn.functional.binary_cross_entropy_with_logits(self.tagger(seen), batch.tags, reduction="sum")
            loss = loss + 0.05 * misses / len(words)
        return loss

    def _repeats(self, log_probabilities: Tensor, previous: Tensor, words: Tensor) -> Tensor:
        """Unlikelihood (Welleck et al. 2020) of saying a word again."""
        said = previous[:, None].expand(-1, previous.shape[1], -1)
        counted = (
            ~self.may_recur[said] & (said != words[..., None]) & (said != END) & (words != _PADDING)[..., None]
        ).tril()
        chances = log_probabilities.gather(2, said).exp()
        return -_UNLIKELIHOOD * ((1.0001 - chances).log() * counted).sum() / (words != _PADDING).sum()
