"""Looks, and how one is read from a caption's keywords."""

from collections.abc import Mapping, Sequence

from fashion_demo.captions.vocabulary import tokenise

type Looks = dict[str, tuple[str, ...]]  # each one's keywords; a caption with those of several has the first

NO_LOOK = "none"
LOOKS = frozendict(
    {look: (look,) for look in ("party", "cocktail", "evening", "feminine", "summer", "winter", "office", "casual")}
)


def look_of_caption(caption: str, looks: Mapping[str, Sequence[str]] = LOOKS) -> str:
    def spaced(text: str) -> str:
        return f" {' '.join(tokenise(text))} "

    text = spaced(caption)
    return next((look for look, words in looks.items() if any(spaced(word) in text for word in words)), NO_LOOK)
