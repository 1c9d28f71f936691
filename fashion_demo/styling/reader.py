"""The model that reads a brief.

SigLIP's frozen text tower gives a vector for the brief and one for each token. Formality and warmth average two
heads: a linear one on the brief's vector, which carries over best to new words, and attention over a GRU of the
tokens, which learns that "cold" overrules "June". The GRU also marks each word as a wanted colour, an avoided one
or neither, so "no black" and "black tie" are not read as asking for black.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import batched
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import rnn

from fashion_demo.checkpoints import Checkpoint
from fashion_demo.encoders.config import SIGLIP, EncoderConfig
from fashion_demo.encoders.factory import frozen_encoder
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.styling.briefs import Brief
from fashion_demo.taxonomy import COLOURS, FORMALITY

NEITHER, WANTED, AVOIDED = ROLES = range(3)
LEVELS = len(FORMALITY) + 1  # level 0 is "the brief does not say"

_WORD = re.compile(r"(?P<pause>[,;.:!?()/\n–—]|\s-\s)|(?P<minus>(?<!\w)[-−](?=\d))|\d+|[^\W\d_]+(?:['’][^\W\d_]+)?")
_WORDS_A_PASS, _BATCH = 32, 8  # the tower reads 64 tokens at once


@dataclass(frozen=True)
class ReaderConfig:
    encoder: EncoderConfig = SIGLIP
    size: int = 96
    dropout: float = 0.3


class Word(NamedTuple):
    text: str
    start: int  # in the brief
    after_pause: bool  # the tokenizer drops punctuation, which tells "no red, navy" from "no red or navy"


class EncodedBrief(NamedTuple):
    pooled: Tensor  # (channels,)
    words: Tensor  # (words, 2 channels + 1): each word alone, in its context, and whether it follows a pause


class Logits(NamedTuple):
    levels: Tensor  # (briefs, 2 heads, formality and warmth, LEVELS)
    roles: Tensor  # (briefs, words, ROLES)
    colours: Tensor  # (briefs, words, COLOURS); a word such as "pastels" names several


def split_brief(text: str) -> list[Word]:
    words, paused = [], True
    for match in _WORD.finditer(unicodedata.normalize("NFKC", text)):
        if not match["pause"]:
            words.append(Word("minus" if match["minus"] else match[0].lower().replace("’", "'"), match.start(), paused))
        paused = bool(match["pause"])
    return words


@torch.no_grad()
def encode(config: EncoderConfig, briefs: Sequence[Sequence[Word]]) -> list[EncodedBrief]:
    """Each brief needs at least one word."""
    tower = frozen_encoder(config).text_tower()
    parts = [(n, part) for n, words in enumerate(briefs) for part in batched(words, _WORDS_A_PASS, strict=False)]
    found: list[list[tuple[Tensor, Tensor]]] = [[] for _ in briefs]
    for batch in batched(parts, _BATCH, strict=False):
        encodings = tower.tokenizer.encode_batch([" ".join(word.text for word in part) for _, part in batch])
        ids = torch.tensor([encoding.ids for encoding in encodings], device=tower.model.device)
        output = tower.model(ids)
        layers = tower.model.get_input_embeddings()(ids), output.last_hidden_state
        tokens = torch.cat([functional.layer_norm(x.float(), x.shape[-1:]) for x in layers], dim=2).cpu()
        for row, (n, part) in enumerate(batch):
            owners = torch.tensor([-1 if word is None else word for word in encodings[row].word_ids])
            shares = functional.normalize((torch.arange(len(part))[:, None] == owners).float(), p=1)
            pauses = torch.tensor([[float(word.after_pause)] for word in part])
            found[n].append((output.pooler_output[row].float().cpu(), torch.cat([shares @ tokens[row], pauses], dim=1)))
    return [
        EncodedBrief(functional.normalize(torch.stack(pooled).sum(dim=0), dim=0), torch.cat(words).half())
        for pooled, words in (zip(*own, strict=True) for own in found)
    ]


class BriefReader(Checkpoint):
    kind = "briefs"
    config_type = ReaderConfig
    config: ReaderConfig
    mean: Tensor
    spread: Tensor

    def __init__(self, config: ReaderConfig) -> None:
        super().__init__(config)
        channels, size = config.encoder.channels, config.size
        self.register_buffer("mean", torch.zeros(channels))  # of the training briefs' vectors
        self.register_buffer("spread", torch.ones(()))
        self.dropout = nn.Dropout(config.dropout)
        self.whole = nn.Linear(channels, 2 * LEVELS)
        self.project = nn.Linear(2 * channels, size)
        self.gru = nn.GRU(size + 1, size // 2, batch_first=True, bidirectional=True)
        self.attention = nn.Linear(2 * size, 2)
        self.levels = nn.ModuleList(nn.Linear(2 * size, LEVELS) for _ in range(2))
        self.roles = nn.Linear(2 * size, len(ROLES))
        self.colours = nn.Linear(2 * size, len(COLOURS))

    def forward(self, briefs: Sequence[EncodedBrief]) -> Logits:
        lengths = torch.tensor([len(brief.words) for brief in briefs])
        words = torch.cat([brief.words for brief in briefs]).float()
        words = torch.cat([self.project(self.dropout(words[:, :-1])), 3 * words[:, -1:]], dim=1)
        padded = rnn.pad_sequence(list(words.split(lengths.tolist())), batch_first=True)
        packed = rnn.pack_padded_sequence(padded, lengths, batch_first=True, enforce_sorted=False)
        states = torch.cat([padded[..., :-1], rnn.pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0]], dim=2)
        absent = torch.arange(states.shape[1]) >= lengths[:, None]
        attended = self.attention(states).masked_fill(absent[..., None], -torch.inf).softmax(dim=1).mT @ states
        by_words = torch.stack([head(self.dropout(attended[:, n])) for n, head in enumerate(self.levels)], dim=1)
        pooled = (torch.stack([brief.pooled for brief in briefs]) - self.mean) / self.spread
        by_whole = self.whole(self.dropout(pooled)).unflatten(1, (2, LEVELS))
        return Logits(torch.stack([by_whole, by_words], dim=1), self.roles(states), self.colours(states))

    def read(self, text: str) -> Brief:
        if not (words := split_brief(text)):
            return Brief(text)
        return self.decode(text, *encode(self.config.encoder, [words]))

    @torch.no_grad()
    def decode(self, text: str, encoded: EncodedBrief) -> Brief:
        levels, roles, colours = (logits[0] for logits in self([encoded]))
        formality, warmth = map(_level, levels.softmax(dim=2).mean(dim=0))
        named = (colours > 0) | (colours == colours.amax(dim=1, keepdim=True))
        wanted, avoided = (named[roles.argmax(dim=1) == role].any(dim=0) for role in (WANTED, AVOIDED))
        return Brief(text, formality, warmth, _names(wanted & ~avoided), _names(avoided))


@lru_cache(maxsize=256)
def read_brief(text: str) -> Brief:
    """With the bundled reader, which loads on first use."""
    return _bundled().read(text) if text else Brief()


@cache
def _bundled() -> BriefReader:
    return BriefReader.load(CHECKPOINTS / "briefs")


def _level(chances: Tensor) -> int | None:
    """The median, which a little doubt at the far end of the scale does not move."""
    if chances[0] > 0.5:
        return None
    return int((chances[1:].cumsum(dim=0) < chances[1:].sum() / 2).sum()) + 1


def _names(chosen: Tensor) -> tuple[str, ...]:
    return tuple(colour for colour, is_chosen in zip(COLOURS, chosen.tolist(), strict=True) if is_chosen)
