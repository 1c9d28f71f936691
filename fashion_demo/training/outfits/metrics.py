"""Outfit AUC and fill-in-the-blank accuracy, as the paper defines them."""

from collections.abc import Callable, Sequence
from itertools import batched
from statistics import fmean
from typing import NamedTuple

import torch
from sklearn.metrics import roc_auc_score
from torch import Tensor

from fashion_demo.training.outfits.data import Blank, Indices, Split

type Rate = Callable[[Sequence[Indices]], Sequence[float]]  # how well each outfit goes together
type Choose = Callable[[Sequence[Blank]], Sequence[int]]  # the item for each blank


class Metrics(NamedTuple):
    auc: float
    fitb: float
    picks: Sequence[int]


def measure(split: Split, rate: Rate, choose: Choose | None = None) -> Metrics:
    """Without `choose`, a blank gets the candidate that makes the best outfit."""
    # In the items' order, so that a tie does not go to the answer's place in the question.
    blanks = [blank._replace(candidates=tuple(sorted(blank.candidates))) for blank in split.blanks]
    if choose:
        picks = choose(blanks)
    else:
        rates = iter(rate([(candidate, *blank.items) for blank in blanks for candidate in blank.candidates]))
        picks = [max(blank.candidates, key=lambda _: next(rates)) for blank in blanks]
    auc = roc_auc_score([outfit.real for outfit in split.labelled], rate([outfit.items for outfit in split.labelled]))
    return Metrics(float(auc), fmean(pick == blank.answer for pick, blank in zip(picks, blanks, strict=True)), picks)


def mean_of_pairs(compatibilities: Callable[[Tensor], Tensor]) -> Rate:
    """From a function that gives the table of some items' compatibilities, with NaN for a pair to leave out."""

    def rate(outfits: Sequence[Indices]) -> list[float]:
        means = []
        for chunk in batched(outfits, 2048, strict=False):
            longest = max(map(len, chunk))
            members = torch.tensor([(*outfit, *[-1] * (longest - len(outfit))) for outfit in chunk])
            items, places = members.clamp(min=0).unique(return_inverse=True)
            pairs = ((members[:, :, None] >= 0) & (members[:, None] >= 0)).triu(1)
            values = compatibilities(items)[places[:, :, None], places[:, None]].where(pairs, torch.nan)
            means += values.flatten(1).nanmean(dim=1).nan_to_num().tolist()
        return means

    return rate
