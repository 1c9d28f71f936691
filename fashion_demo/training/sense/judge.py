"""Training the judge on rated outfits, with people's outfits as further examples of good ones."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from scipy.stats import spearmanr
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fashion_demo.outfits.judge import Judge
from fashion_demo.outfits.model import Sense
from fashion_demo.outfits.traits import TRAITS, Chances
from fashion_demo.taxonomy import FAULTS
from fashion_demo.training.loop import Schedule, fit, on_device
from fashion_demo.training.outfits.features import EncodedSplit
from fashion_demo.training.sense.features import EncodedRatings
from fashion_demo.training.sense.traits import certain_chances, read

SCHEDULE = Schedule(epochs=10, batch=96, learning_rate=6e-3, weight_decay=0.15)
MATCH_WEIGHT = 0.22  # in the score's logit, for a standard deviation of the match

_RATING_AT_70, _RATING_AT_40 = 3.75, 2.8
_USUAL = 0.1, 0.2  # bounds on the chance of a fault below which its facet is a good reason
_WORN_RATING, _WORN_WEIGHT, _WORN_IN_A_BATCH, _MOST_WORN = 4.5, 0.35, 24, 7
_CORRECTED = 0.25  # the share of items that show their true traits, as if she had corrected them
_TRAIT_NOISE, _RESIDUAL_DROPOUT = 0.7, 0.3  # the reader errs less on the items that it learnt from than it will later
_STEADINESS = 6.0


class Items(NamedTuple):
    chances: Chances
    types: Tensor
    residual: Tensor
    trusted: Tensor

    def rows(self, rows: Tensor) -> Items:
        return Items({trait: own[rows] for trait, own in self.chances.items()}, *(own[rows] for own in self[1:]))


class Outfits(NamedTuple):
    members: Tensor  # (outfits, most items): rows of some `Items`, padded with -1
    ratings: Tensor
    faults: Tensor
    worst: Tensor  # -1 if there is none
    photos: Tensor  # the number of their kind

    def rows(self, rows: Tensor) -> Outfits:
        chosen = Outfits(*(own[rows] for own in self))
        return chosen._replace(members=chosen.members[:, : int((chosen.members >= 0).sum(dim=1).max())])


class JudgeLoss(nn.Module):
    def __init__(self, judge: Judge, kinds_of_photo: int) -> None:
        super().__init__()
        self.judge = judge
        # A faultless outfit's rating, for each kind of photo. The score leaves the differences out, so that the
        # judge need not learn that phone photos are rated lower.
        self.ceilings = nn.Parameter(torch.zeros(kinds_of_photo + 1))

    def judged(self, items: Items, members: Tensor) -> tuple[Tensor, Tensor]:
        """Each member network's logit of each fault (outfits, members, faults), and each item's blame."""
        embeddings, present = self.judge.embed(*items).float()[members], members >= 0
        outfit, first, second = (present[:, :, None] & present[:, None]).triu(1).nonzero().T
        logits = self.judge.members(embeddings[outfit, first], embeddings[outfit, second])
        table = logits.new_full((*present.shape, present.shape[1], *logits.shape[1:]), -30.0)
        table[outfit, first, second] = logits
        chances = table.detach().mean(dim=3).sigmoid()
        blame = self.judge.blame(embeddings, items.types[members], chances + chances.transpose(1, 2))
        return self.judge.faults(table.flatten(1, 2), pairs=1), blame.masked_fill(~present, -1e4)

    def ratings(self, faults: Tensor, photos: Tensor) -> Tensor:
        return 4.5 + self.ceilings[photos, None] - (faults.sigmoid() * self.judge.costs.abs()).sum(dim=-1)

    def forward(self, batch: Sequence[tuple[Items, Outfits]]) -> Tensor:
        """The same rated outfits in two views, and then any of people's."""
        loss, rated = torch.zeros(()), []
        for (items, outfits), weight in zip(batch, (0.5, 0.5, _WORN_WEIGHT), strict=False):
            faults, blame = self.judged(items, outfits.members)
            rated.append(ratings := self.ratings(faults, outfits.photos))
            misses = functional.binary_cross_entropy_with_logits(faults, outfits.faults[:, None].expand_as(faults))
            blamed = functional.cross_entropy(blame, outfits.worst, ignore_index=-1, reduction="none").mean()
            loss = loss + weight * ((ratings - outfits.ratings[:, None]).square().mean() + 3 * misses + 0.4 * blamed)
        return loss + _STEADINESS * (rated[0] - rated[1]).mean(dim=1).square().mean()


def fit_judge(
    sense: Sense, train: EncodedRatings, valid: EncodedRatings, worn: EncodedSplit | None, schedule: Schedule, run: Path
) -> None:
    photos = sorted({outfit.photos for outfit in train.ratings.outfits})
    (items, outfits), (held_items, held) = (_rated(sense, own, photos) for own in (train, valid))
    labels = [train.ratings.labels.get(item, {}) for item in train.ratings.items]
    truths = certain_chances(sense.reader, labels)
    people = worn and _worn(sense, worn, len(photos))

    def batch(rows: Tensor) -> list[tuple[Items, Outfits]]:
        chosen = outfits.rows(rows)
        used, members = chosen.members.clamp(min=0).unique(return_inverse=True)
        chosen = chosen._replace(members=members.where(chosen.members >= 0, -1))
        seed = int(torch.randint(2**31, ()))
        own = {trait: truth[used] for trait, truth in truths.items()}
        made = [(_varied(items.rows(view), own, seed), chosen) for view in train.two_views(used)]
        if people:
            drawn = people[1].rows(torch.randint(len(people[1].ratings), (_WORN_IN_A_BATCH,)))
            numbers = torch.arange(drawn.members.numel()).view_as(drawn.members).where(drawn.members >= 0, -1)
            made.append((people[0].rows(drawn.members.flatten()), drawn._replace(members=numbers)))
        return made

    def validate(loss: JudgeLoss) -> dict[str, float]:
        faults, blame = loss.judged(*on_device((held_items, held.members), loss))
        ratings = loss.ratings(faults.mean(dim=1, keepdim=True), held.photos)[:, 0].cpu()
        kinds = [held.photos == kind for kind in held.photos.unique()]
        ranks = torch.tensor([spearmanr(ratings[own], held.ratings[own]).statistic for own in kinds]).nan_to_num()
        blamed = (held.worst >= 0) & ((held.members >= 0).sum(dim=1) > 2)
        weakest = float((blame.argmax(dim=1).cpu() == held.worst)[blamed].float().mean())
        error = float((ratings - held.ratings).square().mean())
        return {"negative error": -error, "rank correlation": float(ranks.mean()), "weakest": weakest}

    loss = JudgeLoss(sense.judge, len(photos))
    fit(loss, len(outfits.ratings), batch, validate, schedule, run / "judge.pt")
    _set_scale(loss, held_items, held)


@torch.no_grad()
def _set_scale(loss: JudgeLoss, items: Items, outfits: Outfits) -> None:
    judge, faults = loss.judge, loss.judged(items, outfits.members)[0].mean(dim=1)
    judge.usual.copy_(faults.sigmoid().mean(dim=0).clamp(*_USUAL))
    usual_rating = float(loss.ratings(judge.usual.logit()[None, None], outfits.photos).mean())
    slope = (math.log(70 / 30) - math.log(40 / 60)) / (_RATING_AT_70 - _RATING_AT_40)
    judge.scale.copy_(torch.tensor([math.log(70 / 30) + slope * (usual_rating - _RATING_AT_70), slope, MATCH_WEIGHT]))


def _varied(items: Items, truths: Chances, seed: int) -> Items:
    """With noise that the seed fixes, so that two views of an outfit differ only by their photos."""
    generator = torch.Generator().manual_seed(seed)

    def uniform(*shape: int) -> Tensor:
        return torch.rand(shape, generator=generator)

    chances, trusted = {}, uniform(*items.trusted.shape) > 0.1
    for trait, own in items.chances.items():
        corrected = (uniform(len(own)) < _CORRECTED) & truths[trait].any(dim=1)
        noisy = (own.log() + _TRAIT_NOISE * torch.randn(own.shape, generator=generator)).softmax(dim=1)
        chances[trait] = truths[trait].where(corrected[:, None], noisy)
        trusted[:, FAULTS.index(TRAITS[trait])] &= ~corrected
    residual = items.residual * (uniform(*items.residual.shape) > _RESIDUAL_DROPOUT) / (1 - _RESIDUAL_DROPOUT)
    return Items(chances, items.types, residual, trusted)


def _items(chances: Chances, types: Tensor, residual: Tensor) -> Items:
    return Items(chances, types, residual, torch.ones(len(residual), len(FAULTS)) > 0)


def _padded(outfits: Sequence[Sequence[int]]) -> Tensor:
    return pad_sequence([torch.tensor(outfit) for outfit in outfits], True, -1)


def _rated(sense: Sense, data: EncodedRatings, photos: list[str]) -> tuple[Items, Outfits]:
    chances, residual, _ = read(sense.reader, data.inputs, data.all_types)
    row, rated = {item: n for n, item in enumerate(data.ratings.items)}, data.ratings.outfits
    return _items(chances, data.all_types, residual), Outfits(
        _padded([[row[item] for item in outfit.items] for outfit in rated]),
        torch.tensor([float(outfit.rating) for outfit in rated]),
        torch.tensor([[float(fault in outfit.faults) for fault in FAULTS] for outfit in rated]),
        torch.tensor([-1 if outfit.worst is None else outfit.worst for outfit in rated]),
        torch.tensor([photos.index(outfit.photos) if outfit.photos in photos else 0 for outfit in rated]),
    )


def _worn(sense: Sense, worn: EncodedSplit, photos: int) -> tuple[Items, Outfits]:
    chances, residual, _ = read(sense.reader, worn.inputs, worn.types, worn.descriptions)
    members = _padded([outfit[:_MOST_WORN] for outfit in worn.split.outfits])
    count = (len(members),)
    labels = (
        torch.full(count, _WORN_RATING),
        torch.zeros(*count, len(FAULTS)),
        torch.full(count, -1),
        torch.full(count, photos),
    )
    return _items(chances, worn.types, residual), Outfits(members, *labels)
