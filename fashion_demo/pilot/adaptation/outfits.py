"""Fitting the judge to the votes on scores, swaps and blanks."""

import copy
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fashion_demo.items import Item
from fashion_demo.outfits.judge import Judge
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.outfits.scoring import MATCH, Scorer
from fashion_demo.pilot.adaptation.trials import Measure, Trial, decide, split, too_few
from fashion_demo.pilot.adaptation.wishes import Wish
from fashion_demo.pilot.verdicts import item_key
from fashion_demo.store.items import StoredItem
from fashion_demo.taxonomy import FAULTS

type Encode = Callable[[str, StoredItem], Item]

PART = "Outfit scores"

_STEPS, _BATCH = 150, 256
_LEARNING_RATES = frozendict(costs=0.03, scale=0.01, output_bias=0.03, output=0.004, hidden_bias=0.004, hidden=0.001)
_MARGIN = 0.3  # in the score's logit
_FAULT_WEIGHT = 0.2
_ANCHORS, _ANCHOR_WEIGHT = 300, 0.1  # random outfits, whose facets' terms should stay as they were
_MOST_SKILL_LOST = 0.1  # the starter outfits are few, and a real taste rejects some of them


class Outfits:
    """Many outfits, scored as `Scorer.score` does but at once, with gradients for the judge's pair networks."""

    def __init__(self, scorer: Scorer, outfits: Sequence[Sequence[Item]]) -> None:
        self.scorer = scorer
        groups = defaultdict(list)
        for number, outfit in enumerate(outfits):
            vectors = torch.stack([scorer.embed(item).vector for item in outfit])
            first, second = torch.tensor(list(combinations(range(len(outfit)), 2))).T
            judged, matches = vectors[:, 1 : 1 + Judge.size], scorer.pair_terms(vectors, vectors)[..., MATCH:]
            groups[len(outfit)].append((torch.tensor(number), judged[first], judged[second], matches[first, second]))
        self._groups = [[torch.stack(part) for part in zip(*own, strict=True)] for own in groups.values()]
        self._order = torch.cat([group[0] for group in self._groups]).argsort()

    def terms(self) -> tuple[Tensor, Tensor]:
        """Each facet's term in the score's logit, and each fault's logit."""
        judge, facets, faults = self.scorer.judge, [], []
        for _, first, second, matches in self._groups:
            logits = judge(first, second)
            facets.append(self.scorer.facet_terms(torch.cat([logits, matches], dim=-1)))
            faults.append(judge.faults(logits))
        return torch.cat(facets)[self._order], torch.cat(faults)[self._order]

    def scores(self) -> Tensor:
        return self.scorer.judge.score(self.terms()[0].sum(dim=1))


class Wishes:
    def __init__(self, scorer: Scorer, wishes: Sequence[Wish], encode: Encode) -> None:
        outfits: list[list[Item]] = []

        def rows(owner: str, own: Sequence[Sequence[StoredItem]]) -> Tensor:
            outfits.extend([encode(owner, item) for item in outfit] for outfit in own)
            return torch.tensor([*range(len(outfits) - len(own), len(outfits)), -1])

        self._chosen = pad_sequence([rows(wish.owner, wish.outfits) for wish in wishes], True, -1)
        self._rivals = pad_sequence([rows(wish.owner, wish.rivals) for wish in wishes], True, -1)
        self._low, self._high = (torch.tensor([(wish.low, wish.high) for wish in wishes]) / 100).logit().T
        self._faults = torch.tensor([[wish.fault == fault for fault in FAULTS] for wish in wishes])
        self._outfits = Outfits(scorer, outfits)

    def granted(self) -> list[float]:
        return (self._shortfalls(self._outfits.terms()[0]).amax(dim=0) < 0).float().tolist()

    def loss(self) -> Tensor:
        facets, faults = self._outfits.terms()
        missed = functional.softplus(self._shortfalls(facets).clamp(min=-20) + _MARGIN, beta=4).sum(dim=0)
        named = faults[self._chosen[:, 0]] * torch.where(self._high.isfinite(), -1, 1)[:, None]
        return (missed + _FAULT_WEIGHT * (functional.softplus(named) * self._faults).sum(dim=1)).mean()

    def _shortfalls(self, facets: Tensor) -> Tensor:
        """(3, wishes): how far each is too low, too high, and below its rivals."""
        logits = functional.pad(self._outfits.scorer.judge.scale[0] + facets.sum(dim=1), (0, 1), value=-1e4)  # at -1
        chosen, rival = logits[self._chosen].amax(dim=1), logits[self._rivals].amax(dim=1)
        return torch.stack([self._low - chosen, chosen - self._high, rival - chosen])


def adapt_judge(
    model: OutfitModel,
    original: OutfitModel,
    in_use: OutfitModel,
    wishes: Sequence[Wish],
    encode: Encode,
    good_outfits: Sequence[Sequence[Item]],
) -> Trial:
    """Gives `model` the fitted judge if that is better."""
    scorer = Scorer(trying := copy.deepcopy(model))
    trying.sense.judge.load_state_dict(original.sense.judge.state_dict())

    def wearable(wish: Wish) -> bool:  # the rules score the others, and cannot learn
        return not any(scorer.problems([encode(wish.owner, item) for item in outfit]) for outfit in wish.outfits)

    usable = [wish for wish in wishes if wearable(wish)]
    learnt, held = split(usable, lambda wish: sorted(map(item_key, wish.outfits[0][: -1 if wish.rivals else None])))
    if too_few(learnt, held):
        return Trial(PART, len(usable))
    voted = [[encode(wish.owner, item) for item in wish.outfits[0]] for wish in learnt]
    _fit(scorer, learnt, encode, _shuffled([*voted, *good_outfits], _ANCHORS))
    before, after = (Wishes(own, held, encode).granted() for own in (Scorer(in_use), scorer))
    first, *skills = (_skill(own, good_outfits) for own in (Scorer(original), Scorer(in_use), scorer))
    skill = Measure("AUC on the starter wardrobe's outfits", *skills)
    trial = decide(PART, len(usable), "Agreement with held-back votes", before, after, skill, first - _MOST_SKILL_LOST)
    if trial.better:
        model.sense.judge.load_state_dict(trying.sense.judge.state_dict())
    return trial


@torch.enable_grad()
def _fit(scorer: Scorer, wishes: Sequence[Wish], encode: Encode, anchors: Sequence[Sequence[Item]]) -> None:
    count = -(-len(wishes) // _BATCH)
    batches = [Wishes(scorer, wishes[start::count], encode) for start in range(count)]
    held_still = [(own := Outfits(scorer, anchors[start::3]), own.terms()[0]) for start in range(3)]
    weights = {name: getattr(scorer.judge, name).requires_grad_() for name in _LEARNING_RATES}
    optimiser = torch.optim.Adam({"params": weights[name], "lr": rate} for name, rate in _LEARNING_RATES.items())
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
    for step in range(_STEPS):
        outfits, terms = held_still[step % len(held_still)]
        drift = (outfits.terms()[0] - terms).abs().sum(dim=1).mean()  # absolute, so that one facet can move far
        optimiser.zero_grad()
        (batches[step % count].loss() + _ANCHOR_WEIGHT * drift).backward()
        optimiser.step()
        schedule.step()
    for weight in weights.values():
        weight.requires_grad_(False)


def _shuffled(outfits: Sequence[Sequence[Item]], count: int) -> list[list[Item]]:
    """Outfits of the same types as these, of their items drawn at random."""
    rng = random.Random(0)
    by_type: dict[str, list[Item]] = defaultdict(list)
    for item in dict.fromkeys(item for outfit in outfits for item in outfit):
        by_type[item.type].append(item)
    return [[rng.choice(by_type[item.type]) for item in outfit] for outfit in rng.choices(outfits, k=count)]


def _skill(scorer: Scorer, good_outfits: Sequence[Sequence[Item]]) -> float:
    """How often a good outfit scores above a random one."""
    good, chance = (Outfits(scorer, own).scores() for own in (good_outfits, _shuffled(good_outfits, 300)))
    return float((good[:, None] > chance).float().mean())
