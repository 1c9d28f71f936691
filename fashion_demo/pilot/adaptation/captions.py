"""Fitting the captioners to the captions that stylists corrected or agreed with."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fashion_demo.captions.captioners.base import Captioner, Context
from fashion_demo.captions.looks import look_of_caption
from fashion_demo.captions.model import CaptionModel, label_features
from fashion_demo.captions.vocabulary import END, UNKNOWN, tokenise
from fashion_demo.captions.writer import write
from fashion_demo.encoders.features import Features, Inputs
from fashion_demo.pilot.adaptation.trials import Measure, Trial, decide, split, too_few
from fashion_demo.pilot.verdicts import CaptionPart
from fashion_demo.taxonomy import COLOURS

# The title of each, its captioner, and that captioner's settings in the config.
_PARTS = frozendict(
    style_caption=("Style captions", "transfer", "styles"),
    attribute_caption=("Attribute captions", "attributes", "attributes"),
)

_STEPS, _BATCH, _LEARNING_RATE = 80, 24, 1e-3
_MOST_WORDS = 40
_NEVER = -30.0  # the bias of a word that is not to be written
_MOST_HELD_BACK = 60  # each takes a beam search
_LEAST_KEPT = 0.7  # of the colours that the original's captions named


class Example(NamedTuple):
    dress: str
    features: Features  # for the captioners
    labelled: Features  # for the label probes
    text: str


def adapt_captioner(
    part: CaptionPart, original: CaptionModel, in_use: CaptionModel, examples: Sequence[Example]
) -> tuple[Trial, CaptionModel]:
    """Also returns `in_use`, with the fitted captioner if that is better."""
    title, captioner, settings = _PARTS[part]
    learnt, held = split(examples, lambda example: example.dress)
    if getattr(original, captioner).tuned:
        return Trial(title, len(examples), verdict="Not adapted: train the paper's captioner with “train”."), in_use
    if too_few(learnt, held):
        return Trial(title, len(examples)), in_use
    # A word that was used of one dress only is likely to be a slip or a name.
    used = Counter(word for _, word in {(own.dress, word) for own in learnt for word in tokenise(own.text)})
    known = getattr(original.config, settings).vocabulary
    words = added_words(original, in_use) | {settings: sorted(w for w, n in used.items() if n > 1 and w not in known)}
    model = with_words(original, words)
    for other in {name for _, name, _ in _PARTS.values()} - {captioner}:
        getattr(model, other).load_state_dict(getattr(in_use, other).state_dict())
    _fit(model, getattr(model, captioner), learnt)

    held = held[:_MOST_HELD_BACK]
    first, *written = ([_written(own, getattr(own, captioner), e) for e in held] for own in (original, in_use, model))
    before, after = ([_overlap(own, example.text) for own, example in zip(w, held, strict=True)] for w in written)
    kept = Measure("Colours named as before", *(_colours_kept(first, own, held) for own in written))
    trial = decide(title, len(examples), "Words shared with held-back captions", before, after, kept, _LEAST_KEPT)
    return trial, model if trial.better else in_use


def added_words(original: CaptionModel, model: CaptionModel) -> dict[str, list[str]]:
    return {
        name: list(getattr(model.config, name).vocabulary[len(getattr(original.config, name).vocabulary) :])
        for _, _, name in _PARTS.values()
    }


def with_words(model: CaptionModel, words: dict[str, list[str]]) -> CaptionModel:
    """A copy with longer vocabularies. It never writes a new word until it has been fitted."""
    configs = {name: getattr(model.config, name) for name in words}
    longer = {name: replace(own, vocabulary=(*own.vocabulary, *words[name])) for name, own in configs.items()}
    grown = CaptionModel(replace(model.config, **longer)).eval().requires_grad_(False)
    weights = grown.state_dict()
    for name, old in model.state_dict().items():
        if old.shape != weights[name].shape:  # it has a row for each word
            weights[name][:] = old[UNKNOWN] if old.dim() > 1 else _NEVER
        weights[name][tuple(map(slice, old.shape))] = old
    grown.revision, grown.record = model.revision, model.record
    return grown


def _prompt(model: CaptionModel, captioner: Captioner, examples: Sequence[Example]) -> tuple[Inputs, Tensor, Tensor]:
    """The dress, its labels, and the look that the stylist wrote for, or else the likeliest."""
    inputs = Inputs.of([example.features for example in examples])
    labelled, looks = label_features(Inputs.of([example.labelled for example in examples])), list(model.config.looks)
    numbers = [0] * len(examples)
    if captioner.config.looks:
        likeliest = (model.config.labels["look"][n] for n in model.chances(labelled)["look"].argmax(dim=1))
        said = (look_of_caption(example.text, model.config.looks) for example in examples)
        numbers = [1 + looks.index(own if own in looks else guess) for own, guess in zip(said, likeliest, strict=True)]
    return inputs, model.hints(labelled), torch.tensor(numbers)


def _fit(model: CaptionModel, captioner: Captioner, examples: Sequence[Example]) -> None:
    """Teacher forcing of the decoder alone, so that what the encoder sees stays as it was."""
    number = {word: index for index, word in enumerate(captioner.config.vocabulary)}
    captions = [
        torch.tensor([*(number.get(w, UNKNOWN) for w in tokenise(e.text)[:_MOST_WORDS]), END]) for e in examples
    ]
    context = captioner.context(*_prompt(model, captioner, examples))
    weights = [weight for name, weight in captioner.named_parameters() if not name.startswith("encoder.")]
    for weight in weights:
        weight.masked_fill_(weight == _NEVER, 0).requires_grad_()
    optimiser, rng = torch.optim.Adam(weights, _LEARNING_RATE), random.Random(0)
    with torch.enable_grad():
        for _ in range(_STEPS):
            rows = rng.sample(range(len(examples)), min(_BATCH, len(examples)))
            wanted = pad_sequence([captions[row] for row in rows], True, -1)
            previous = functional.pad(wanted[:, :-1].clamp(min=END), (1, 0), value=END)
            predicted, _ = captioner(Context(*(part[rows] for part in context)), previous)
            optimiser.zero_grad()
            functional.nll_loss(predicted.flatten(0, 1), wanted.flatten(), ignore_index=-1).backward()
            optimiser.step()
    captioner.requires_grad_(False).zero_grad()


def _written(model: CaptionModel, captioner: Captioner, example: Example) -> list[str]:
    inputs, hints, looks = _prompt(model, captioner, [example])
    return list(write(captioner, inputs, hints, int(looks))[0].tokens)


def _overlap(written: list[str], text: str) -> float:
    """F1 of the words."""
    wanted = tokenise(text)
    return 2 * (Counter(written) & Counter(wanted)).total() / (len(written) + len(wanted))


def _colours_kept(first: list[list[str]], written: list[list[str]], examples: Sequence[Example]) -> float:
    """Of the colours that the original named and the stylist kept, the share that are still named."""
    kept = [
        colour in now
        for then, now, example in zip(first, written, examples, strict=True)
        for colour in set(COLOURS).intersection(then, tokenise(example.text))
    ]
    return sum(kept) / len(kept) if kept else 1.0
