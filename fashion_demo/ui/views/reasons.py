"""An outfit's score in plain words and whole points. They say only what the model's numbers say."""

from collections.abc import Sequence
from typing import NamedTuple

from fashion_demo.taxonomy import FACETS
lazy from fashion_demo.outfits.reasons import Reason
lazy from fashion_demo.outfits.scoring import OutfitScore

_VERDICTS = frozendict({85: "A strong look", 70: "Fit to wear", 40: "A little off", 0: "A clear mistake"})


class Line(NamedTuple):
    reason: Reason
    points: int
    has_maps: bool  # a rule, such as one pair of shoes, looks at no photo


def points(score: float) -> int:
    return round(score)


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


def whole_points(effects: Sequence[float], total: int) -> list[int]:
    """Whole numbers that add up to `total`. Where rounding does not, those nearest the next number give way."""
    rounded = [round(effect) for effect in effects]
    while effects and (short := total - sum(rounded)):
        step = 1 if short > 0 else -1
        rounded[max(range(len(effects)), key=lambda n: step * (effects[n] - rounded[n]))] += step
    return rounded


def lines(result: OutfitScore) -> list[Line]:
    """With the base as it is shown, they add up to the score as it is shown."""
    effects = whole_points([reason.effect for reason in result.reasons], points(result.score) - points(result.base))
    return [
        Line(reason, effect, reason.facet in FACETS and not any(rule[:-1] in reason.text for rule in result.problems))
        for reason, effect in zip(result.reasons, effects, strict=True)
    ]


def verdict(result: OutfitScore) -> str:
    if result.problems:
        return "Not an outfit yet"
    return next(words for floor, words in _VERDICTS.items() if points(result.score) >= floor)


def summary(result: OutfitScore) -> str:
    """The two reasons that move the score most."""
    strongest = sorted((line for line in lines(result) if line.points), key=lambda line: -abs(line.points))[:2]
    needs = (f"It still needs {what}" for what in result.missing)
    sentences = [*(line.reason.text.rstrip(".") for line in strongest), *needs]
    return " ".join(f"{sentence}." for sentence in sentences)
