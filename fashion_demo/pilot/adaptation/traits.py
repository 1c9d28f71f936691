"""Fitting the trait reader to the traits that stylists corrected."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from fashion_demo.encoders.features import Inputs, Words
from fashion_demo.items import Item
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.outfits.traits import TraitReader
from fashion_demo.pilot.adaptation.trials import Measure, Trial, decide, split, too_few
from fashion_demo.taxonomy import TYPES

PART = "Traits"

_STEPS, _LEARNING_RATE, _DECAY = 150, 0.02, 0.003
_LEAST_KEPT = 0.9  # of the traits that nobody corrected


class Example(NamedTuple):
    item: Item
    trait: str
    value: int | None  # the index of the corrected value; None where she left the trait as it was


def adapt_reader(model: OutfitModel, original: OutfitModel, items: Sequence[Item]) -> Trial:
    """Gives `model` the fitted reader if that is better. Items with no corrections hold the reader still."""
    first, in_use = original.sense.reader, model.sense.reader
    examples = [
        Example(item, trait, first.index(trait, item.corrections[trait]) if trait in item.corrections else None)
        for item in items
        for trait in ("kind", "colour", "pattern", "formality", "warmth")
    ]
    examples = [example for example in examples if _can_be_read(first, example)]
    learnt, held = split(examples, lambda example: example.item.photo_digest)
    taught, asked = ([example for example in own if example.value is not None] for own in (learnt, held))
    if too_few(taught, asked):
        return Trial(PART, len(taught) + len(asked))
    fitted = copy.deepcopy(first)
    for trait in {example.trait for example in taught}:
        _fit(fitted, trait, [example for example in learnt if example.trait == trait])

    left = [example for example in held if example.value is None]
    kept = Measure(
        "Uncorrected traits read as before",
        *(float((_answers(own, left) == _answers(first, left)).float().mean()) for own in (in_use, fitted)),
    )
    wanted = torch.tensor([example.value for example in asked])
    before, after = ((_answers(own, asked) == wanted).float().tolist() for own in (in_use, fitted))
    count = len(taught) + len(asked)
    trial = decide(PART, count, "Held-back corrections foreseen", before, after, kept, _LEAST_KEPT)
    if trial.better:
        in_use.load_state_dict(fitted.state_dict())
    return trial


def _can_be_read(reader: TraitReader, example: Example) -> bool:
    """She may type a kind that the reader lacks, or one of another type."""
    if example.value is None:
        return example.trait not in example.item.corrections
    return example.trait != "kind" or bool(reader.allowed[TYPES.index(example.item.type), example.value])


def _logits(reader: TraitReader, items: Sequence[Item]) -> dict[Item, dict[str, Tensor]]:
    return {
        item: reader(
            Inputs.of([item.features]), torch.tensor([TYPES.index(item.type)]), Words.of(item.word_vectors)
        ).logits()
        for item in dict.fromkeys(items)
    }


def _answers(reader: TraitReader, examples: Sequence[Example]) -> Tensor:
    logits = _logits(reader, [example.item for example in examples])
    return torch.tensor([int(logits[example.item][example.trait].argmax()) for example in examples])


def _fit(reader: TraitReader, trait: str, examples: Sequence[Example]) -> None:
    """Only the layers that read the pooled vector and the type, so that attention and the match stay as they were."""
    read = _logits(reader, [example.item for example in examples])
    logits = torch.cat([read[example.item][trait] for example in examples])
    targets = logits.softmax(dim=1)
    for target, example in zip(targets, examples, strict=True):
        if example.value is not None:
            target.zero_()[example.value] = 1
    pooled = reader.summarise(torch.stack([example.item.features.pooled for example in examples]))
    types = torch.tensor([TYPES.index(example.item.type) for example in examples])
    # As long as a pooled vector, or the decay would make a team's view of a whole type too costly to learn.
    length = pooled.norm(dim=1).mean()
    inputs = torch.cat([pooled, length * functional.one_hot(types, len(TYPES))], dim=1)
    change = torch.zeros(logits.shape[1], inputs.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([change], _LEARNING_RATE)
    with torch.enable_grad():
        for _ in range(_STEPS):
            optimiser.zero_grad()
            (functional.cross_entropy(logits + inputs @ change.T, targets) + _DECAY * change.square().sum()).backward()
            optimiser.step()
    of_pooled, of_type = change.detach().split([pooled.shape[1], len(TYPES)], dim=1)
    reader.read_pooled[trait].get_parameter("weight").add_(of_pooled)
    reader.by_type[trait].get_parameter("weight").add_(length * of_type)
