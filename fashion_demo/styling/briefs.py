"""What the clothes are for, as the reader understood it or as the stylist corrected it."""

from collections.abc import Iterable
from dataclasses import dataclass

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_NOTE, checked_text
from fashion_demo.taxonomy import COLOURS, FORMALITY, WARMTH


@dataclass(frozen=True)
class Brief:
    """Only the fields after `text` steer suggestions. None, or no colours, means that any will do."""

    text: str = ""
    formality: int | None = None
    warmth: int | None = None
    colours: tuple[str, ...] = ()  # wanted
    avoid: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", checked_text(self.text, MAX_NOTE, "brief") or "")
        for name in ("formality", "warmth"):
            level = getattr(self, name)
            if level is not None and (type(level) is not int or level not in FORMALITY):
                raise InputError(f"A brief's {name} is a whole number from 1 to 5, not {level!r}.")
        for name in ("colours", "avoid"):
            object.__setattr__(self, name, _checked_colours(getattr(self, name)))
        if both := [colour for colour in self.colours if colour in self.avoid]:
            raise InputError(f"The brief both asks for and avoids {both[0]}.")

    def summary(self) -> str:
        """Such as "business or cocktail, warm weather, in navy, no black"."""
        parts = [
            FORMALITY.get(self.formality or 0),
            WARMTH.get(self.warmth or 0),
            self.colours and f"in {colour_names(self.colours)}",
            self.avoid and f"no {colour_names(self.avoid)}",
        ]
        return ", ".join(part for part in parts if part) or "any occasion, any weather"


def colour_names(colours: Iterable[str]) -> str:
    return " or ".join(colour.replace("-", " ") for colour in colours)


def _checked_colours(given: object) -> tuple[str, ...]:
    colours = list(given) if isinstance(given, list | tuple | set | frozenset) else [] if given is None else [given]
    if unknown := [colour for colour in colours if colour not in COLOURS]:
        raise InputError(f"“{unknown[0]}” is not a colour. Use one of: {', '.join(COLOURS)}.")
    return tuple(colour for colour in COLOURS if colour in colours)


ANYTHING = Brief()
