"""Captions to word numbers and back."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

END, UNKNOWN = 0, 1  # END also starts a caption
_MARKS = ("<end>", "<unknown>")
_TOKEN = re.compile(r"\w+(?:[-/'’]\w+)*|,")
_CAPITALISED = re.compile(r"\b(?:[av](?=-(?:neck|line|shape))|(?:mon|tues|wednes|thurs|fri|satur|sun)day)|^.")


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def sentence(tokens: Sequence[str]) -> str:
    text = " ".join(tokens).replace(" ,", ",")
    return _CAPITALISED.sub(lambda start: start[0].capitalize(), text) + "."


def build_vocabulary(captions: Iterable[str], min_count: int) -> tuple[str, ...]:
    counts = Counter(token for caption in captions for token in tokenise(caption))
    return (*_MARKS, *sorted(token for token, count in counts.items() if count >= min_count))
