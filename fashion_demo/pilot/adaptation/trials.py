"""Holding feedback back, and deciding whether an adapted part is better."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

lazy from scipy.stats import binomtest

FEWEST = 20  # examples of a kind, below which nothing could be shown to be better

_CHANCE = 0.1  # at most, that the gain on the held-back examples is luck


@dataclass(frozen=True)
class Measure:
    name: str
    before: float  # of the model in use
    after: float


@dataclass(frozen=True)
class Trial:
    part: str
    examples: int
    held_back: int = 0
    measures: tuple[Measure, ...] = ()
    better: bool = False
    verdict: str = f"Not adapted: it needs at least {FEWEST} examples."


def split[Example](
    examples: Iterable[Example], key: Callable[[Example], object]
) -> tuple[list[Example], list[Example]]:
    """To learn from, and to hold back. By content, so that no earlier adaptation has learnt what is held back now."""
    parts: tuple[list[Example], list[Example]] = [], []
    for example in examples:
        parts[hashlib.sha256(repr(key(example)).encode()).digest()[0] % 4 == 0].append(example)
    return parts


def too_few(learnt: Sequence[object], held: Sequence[object]) -> bool:
    return len(learnt) + len(held) < FEWEST or not (learnt and held)


def decide(
    part: str, examples: int, name: str, before: Sequence[float], after: Sequence[float], own: Measure, least: float
) -> Trial:
    """`before` and `after` score each held-back example. `own` measures the model's own skill, and must be `least`."""
    gains, losses = (
        sum(new > old for old, new in zip(*pair, strict=True)) for pair in ((before, after), (after, before))
    )
    held = Measure(name, fmean(before), fmean(after))
    gained = held.after > held.before and binomtest(gains, gains + losses, alternative="greater").pvalue <= _CHANCE
    if not gained:
        verdict = "Not adapted: it is not clearly better on what was held back."
    elif own.after < least:
        verdict = "Not adapted: it would lose too much of its own skill."
    else:
        verdict = "Better."
    return Trial(part, examples, len(before), (held, own), bool(gained and own.after >= least), verdict)
