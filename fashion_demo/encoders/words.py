"""A description's words, and the shipped vectors of the common ones.

Each word is encoded by itself. That keeps SigLIP's sense of synonyms, lets a weight belong to one word
alone, and means that most descriptions need no pass through the text tower at all.
"""

import re
import unicodedata
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.paths import ASSETS

LEXICON = ASSETS / "lexicon.safetensors"
MAX_WORDS = 24

_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_FILLERS = frozenset(
    "a an and are as at be but by for from has have her i in is it its my of on or our so that the this to "  # noqa: SIM905
    "very was which with you your".split()
)


def written_words(description: str | None, most: int | None = 200) -> tuple[str, ...]:
    """The words in their order, in lower case."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", description or "").lower())[:most])


def split_words(description: str | None) -> tuple[str, ...]:
    """The first different words that say something."""
    return tuple(word for word in dict.fromkeys(written_words(description, None)) if word not in _FILLERS)[:MAX_WORDS]


def load_lexicon(config: EncoderConfig) -> dict[str, Tensor]:
    """Empty for any encoder but the one that made it."""
    with safe_open(LEXICON, "pt") as file:
        if file.metadata()["encoder"] != config.word_key:
            return {}
        return dict(zip(file.metadata()["words"].split(), file.get_tensor("vectors"), strict=True))


def save_lexicon(config: EncoderConfig, words: list[str], vectors: Tensor, path: Path = LEXICON) -> None:
    save_file({"vectors": vectors}, path, {"encoder": config.word_key, "words": " ".join(words)})
