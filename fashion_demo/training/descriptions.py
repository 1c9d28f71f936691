"""Many descriptions as word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from fashion_demo.encoders.features import FeatureExtractor, Words
from fashion_demo.encoders.words import split_words


@dataclass(frozen=True)
class Descriptions:
    vectors: Tensor  # of each different word, after a first row for padding
    numbers: Tensor  # (descriptions, words): rows of `vectors`

    @classmethod
    def of(cls, texts: Sequence[str | None], extractor: FeatureExtractor) -> Self:
        split = list(map(split_words, texts))
        number = {word: n for n, word in enumerate(sorted({word for words in split for word in words}), start=1)}
        longest = max(1, *map(len, split), 1)
        numbers = torch.tensor([[*map(number.get, words), *[0] * (longest - len(words))] for words in split])
        return cls(torch.cat([torch.zeros(1, extractor.config.channels), extractor.words(list(number))]), numbers)

    def __getitem__(self, rows: Tensor) -> Words:
        return self.some(rows, torch.ones(len(rows), dtype=torch.bool))

    def some(self, rows: Tensor, described: Tensor) -> Words:
        numbers = self.numbers[rows] * described[:, None]
        return Words(self.vectors[numbers], numbers > 0)


def no_words(count: int, like: Tensor) -> Words:
    return Words(
        like.new_zeros(count, 0, like.shape[1], dtype=torch.float32), like.new_zeros(count, 0, dtype=torch.bool)
    )
