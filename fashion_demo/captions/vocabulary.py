"""Captions to word numbers and back."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

END, UNKNOWN = 0, 1  # END also starts a caption
_MARKS = ("<end>", "<unknown>")
_TOKEN = re.compile(r"\w+(?:[-/'’]\w+)*|,")


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def sentence(tokens: Sequence[str]) -> str:
    text = " ".join(tokens).replace(" ,", ",")
    return re.sub(r"^.|\b[av](?=-(?:neck|line|shape))", lambda letter: letter[0].upper(), text) + "."


def build_vocabulary(captions: Iterable[str], min_count: int) -> tuple[str, ...]:
    counts = Counter(token for caption in captions for token in tokenise(caption))
    return (*_MARKS, *sorted(token for token, count in counts.items() if count >= min_count))
