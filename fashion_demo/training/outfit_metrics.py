"""Outfit AUC and fill-in-the-blank accuracy for a whole split at once, as the paper defines them."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

from fashion_demo.training.outfit_batches import pairs_of
from fashion_demo.training.outfit_data import Split

# The compatibility of each pair (first[k], second[k]) of a split's pieces; NaN leaves a pair out.
Compatibility = Callable[[Tensor, Tensor], Tensor]


class Marks(NamedTuple):
    auc: float
    fitb: float
    picks: Tensor  # the piece chosen for each blank


class Exam:
    def __init__(self, split: Split) -> None:
        self.real = [verdict.real for verdict in split.verdicts]
        self.answers = torch.tensor([blank.answer for blank in split.blanks])
        # In the pieces' order, so that a tie does not go to the answer's place in the question.
        self._candidates = torch.tensor([sorted(blank.candidates) for blank in split.blanks])
        self._outfit_pairs = pairs_of([verdict.items for verdict in split.verdicts])
        choices = [(c, blank.items) for blank in split.blanks for c in sorted(blank.candidates)]
        table = torch.tensor([(c, item, n) for n, (c, items) in enumerate(choices) for item in items]).T
        self._blank_pairs = table[:2], table[2]

    def mark(self, compatibility: Compatibility) -> Marks:
        scores = _means(compatibility, *self._outfit_pairs, len(self.real))
        fits = _means(compatibility, *self._blank_pairs, self._candidates.numel()).view_as(self._candidates)
        picks = self._candidates.gather(1, fits.argmax(dim=1, keepdim=True))[:, 0]
        return Marks(float(roc_auc_score(self.real, scores)), float((picks == self.answers).float().mean()), picks)


def _means(compatibility: Compatibility, pairs: Tensor, groups: Tensor, count: int) -> Tensor:
    values = torch.cat([compatibility(*chunk) for chunk in pairs.split(4096, dim=1)])
    known = ~values.isnan()
    return torch.zeros(count).scatter_reduce(0, groups[known], values[known], "mean", include_self=False)


def seen_types(pairs: Tensor, types: Tensor, count: int) -> Tensor:
    """(types, types): whether any of these pairs of pieces has each two types."""
    seen = torch.zeros(count, count, dtype=torch.bool)
    seen[types[pairs[0]], types[pairs[1]]] = True
    return seen | seen.T
