"""An outfit's score in plain words. They say only what the model's numbers say."""

from collections.abc import Sequence

from fashion_demo.outfits.scoring import OutfitScore, Pair

_VERDICTS = {85: "A strong match", 60: "A good match", 35: "An ordinary match", 0: "A weak match"}


def points(score: float) -> int:
    """Rounded, but never to 100: no outfit beats every random pick."""
    return min(99, round(score))


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


def verdict(result: OutfitScore) -> str:
    if result.problems:
        return "Not an outfit yet"
    return next(words for floor, words in _VERDICTS.items() if result.score >= floor)


def meaning(result: OutfitScore) -> str:
    better = f"Goes together better than {points(result.score)}% of random picks of the same types."
    return " ".join(result.problems) or better


def summary(result: OutfitScore, labels: Sequence[str]) -> str:
    def named(pair: Pair) -> str:
        return f"{labels[pair.first]} with {labels[pair.second]} ({points(pair.score)})"

    best, *rest = sorted(result.pairs, key=lambda pair: -pair.score)
    sentences = [meaning(result)]
    if rest:
        sentences.append(f"The strongest pair is {named(best)}.")
        sentences.append(f"The loosest is {named(rest[-1])}.")
    return " ".join([*sentences, *(f"It still needs {what}." for what in result.missing)])
