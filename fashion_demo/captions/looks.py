"""The paper's looks, and how one is read from a caption's keywords."""

import math
from collections.abc import Mapping, Sequence

from fashion_demo.captions.vocabulary import tokenise

NO_LOOK = "none"

# A caption with keywords of several looks has the first of them.
LOOKS = {
    "party": ("party", "parties", "gala", "galas", "black-tie"),
    "cocktail": ("cocktail", "cocktails"),
    "feminine": ("feminine", "romantic"),
    "summer": ("summer", "sunny"),
    "winter": ("winter", "chilly"),
}
# The label that puts a dress in each look, in the same order.
LOOK_LABELS = {
    "party": ("occasion", "formal"),
    "cocktail": ("occasion", "cocktail"),
    "feminine": ("style", "girly"),
    "summer": ("season", "summer"),
    "winter": ("season", "winter"),
}


def look_of_caption(caption: str, looks: Mapping[str, Sequence[str]] = LOOKS) -> str:
    def spaced(text: str) -> str:
        return f" {' '.join(tokenise(text))} "

    text = spaced(caption)
    return next((look for look, words in looks.items() if any(spaced(word) in text for word in words)), NO_LOOK)


def look_of_labels(labels: Mapping[str, str | None]) -> str:
    return next((look for look, (name, value) in LOOK_LABELS.items() if labels.get(name) == value), NO_LOOK)


def look_probabilities(labels: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """The chance of each look, taking the labels' probabilities as independent of one another."""
    unclaimed = dict.fromkeys(labels, 1.0)  # for each label, the chance that no earlier look took the dress
    chances = {}
    for look, (name, value) in LOOK_LABELS.items():
        chance = labels[name].get(value, 0.0)
        chances[look] = chance * math.prod(rest for other, rest in unclaimed.items() if other != name)
        unclaimed[name] -= chance
    return chances | {NO_LOOK: max(0.0, math.prod(unclaimed.values()))}
