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

from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.paths import ASSETS

LEXICON = ASSETS / "lexicon.safetensors"
MAX_WORDS = 24

_WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_FILLERS = frozenset(
    "a an and are as at be but by for from has have her i in is it its my of on or our so that the this to "  # noqa: SIM905
    "very was which with you your".split()
)


def split_words(description: str | None) -> tuple[str, ...]:
    """The first different words that say something, in lower case."""
    found = _WORD.findall(unicodedata.normalize("NFKC", description or "").lower())
    return tuple(word for word in dict.fromkeys(found) if word not in _FILLERS)[:MAX_WORDS]


def load_lexicon(config: BackboneConfig) -> dict[str, Tensor]:
    """Empty for any encoder but the one that made it."""
    with safe_open(LEXICON, "pt") as file:
        if file.metadata()["encoder"] != config.word_key:
            return {}
        return dict(zip(file.metadata()["words"].split(), file.get_tensor("vectors"), strict=True))


def save_lexicon(config: BackboneConfig, words: list[str], vectors: Tensor, path: Path = LEXICON) -> None:
    save_file({"vectors": vectors}, path, {"encoder": config.word_key, "words": " ".join(words)})
