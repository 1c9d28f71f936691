"""The paper's text encoder: a bidirectional LSTM over the description as it was written."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from fashion_demo.encoders.features import Words
from fashion_demo.encoders.words import written_words

_EMBEDDING = 300


class BiLSTM(nn.Module):
    def __init__(self, vocabulary: Sequence[str], size: int) -> None:
        super().__init__()
        self.numbers = {word: number for number, word in enumerate(vocabulary, start=1)}  # 0 is any other word
        self.embed = nn.Embedding(len(vocabulary) + 1, _EMBEDDING, padding_idx=0)
        self.lstm = nn.LSTM(_EMBEDDING, size // 2, batch_first=True, bidirectional=True)

    def tokens(self, descriptions: Sequence[str | None]) -> Tensor:
        """(descriptions, words), padded with -1."""
        rows = [[self.numbers.get(word, 0) for word in written_words(text)] or [-1] for text in descriptions]
        return pad_sequence([torch.tensor(row) for row in rows], True, -1)

    def forward(self, tokens: Tensor) -> Words:
        """Both directions joined at each word, and at their ends for the sentence."""
        present = tokens >= 0
        lengths = present.sum(dim=1).clamp(min=1).cpu()
        packed = pack_padded_sequence(self.embed(tokens.clamp(min=0)), lengths, True, enforce_sorted=False)
        outputs, (ends, _) = self.lstm(packed)
        vectors = pad_packed_sequence(outputs, True, total_length=tokens.shape[1])[0]
        return Words(vectors, present, torch.cat([*ends], dim=1))
