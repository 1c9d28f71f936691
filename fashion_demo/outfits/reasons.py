"""The score's terms in a stylist's words. The model chooses the items and the size; these only word them."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from fashion_demo.items import Item
from fashion_demo.taxonomy import FACETS, FAULTS, GARMENTS

_CLEAR = 8.0  # points; a smaller loss is worded as a doubt
_FORMALITY = frozendict(
    {1: "for sport or the beach", 2: "casual", 3: "smart casual", 4: "dressy", 5: "for the evening"}
)
_WARMTH = frozendict(
    {1: "for high summer", 2: "for warm days", 3: "for mild days", 4: "for cool days", 5: "for winter"}
)
_SHARED = frozendict(formality="suit the same occasion", season="suit the same weather")


@dataclass(frozen=True)
class Reason:
    facet: str
    pieces: tuple[int, ...]
    effect: float  # in points
    text: str


def facet_reasons(
    items: Sequence[Item], pairs: Sequence[tuple[int, int]], terms: Tensor, effects: Sequence[float]
) -> list[Reason]:
    """One for each facet. `terms` has a row for each pair: each fault's logit, and then the match."""
    reasons = []
    for facet, effect, column in zip(FACETS, effects, terms.T.tolist(), strict=False):
        if effect >= 0 and facet in _SHARED:  # the praise is for every pair
            named, subject = _whole_outfit(facet, items)
            text = f"{subject} {_SHARED[facet]}"
        else:
            badness = dict(zip(pairs, column if facet in FAULTS else [-value for value in column], strict=True))
            named = max(pairs, key=badness.__getitem__) if effect < 0 else _pair_to_praise(facet, items, badness)
            first, second = (items[n] for n in named)
            text = (_bad if effect < 0 else _good)(facet, first, second, abs(effect) >= _CLEAR)
        reasons.append(Reason(facet, tuple(sorted(named)), effect, text[0].upper() + text[1:]))
    return reasons


def _pair_to_praise(facet: str, items: Sequence[Item], badness: dict[tuple[int, int], float]) -> tuple[int, int]:
    """No pair is at fault, so name the one that she will care about most."""

    def interest(pair: tuple[int, int]) -> int:
        patterned = any(items[n].traits.pattern != "plain" for n in pair)
        return 3 * (facet == "pattern" and patterned) + sum(items[n].type in GARMENTS for n in pair)

    return min(badness, key=lambda pair: (-interest(pair), badness[pair]))


def _names(facet: str, *items: Item) -> list[str]:
    coloured = facet == "colour" or len({item.traits.kind for item in items}) < len(items)
    return [f"the {item.traits.name(coloured, facet == 'pattern')}" for item in items]


def _whole_outfit(facet: str, items: Sequence[Item]) -> tuple[tuple[int, ...], str]:
    """Three items by name, the clothes first."""
    named = sorted(range(len(items)), key=lambda n: (items[n].type not in GARMENTS, items[n].key))[:3]
    *names, last = _names(facet, *(items[n] for n in named)) + ["the rest"] * (len(items) > 3)
    return tuple(named), f"{', '.join(names)} and {last}"


def _is(item: Item) -> str:
    return "are" if item.traits.kind.endswith("s") and not item.traits.kind.endswith("ss") else "is"


def _bad(facet: str, first: Item, second: Item, clear: bool) -> str:
    if facet in ("formality", "season"):
        trait, words = ("formality", _FORMALITY) if facet == "formality" else ("warmth", _WARMTH)
        first, second = sorted((first, second), key=lambda item: -getattr(item.traits, trait))
        high, low = (getattr(item.traits, trait) for item in (first, second))
    one, other = _names(facet, first, second)
    match facet:
        case "formality" | "season" if high > low and clear:
            return f"{one} {_is(first)} {words[high]}, and {other} {_is(second)} {words[low]}"
        case "formality" | "season" if high > low:
            return f"{one} {_is(first)} a little {'dressier' if facet == 'formality' else 'warmer'} than {other}"
        case "formality":
            return f"{one} and {other} are {'for different occasions' if clear else 'not quite in the same spirit'}"
        case "season":
            return f"{one} and {other} suit {'' if clear else 'slightly '}different weather"
        case "colour":
            return f"{one} and {other} {'clash in colour' if clear else 'are not the easiest colours together'}"
        case "pattern":
            return f"{one} and {other} {'compete for attention' if clear else 'are a little busy together'}"
        case "shape":
            return f"the shapes of {one} and {other} {'work against each other' if clear else 'sit a little awkwardly'}"
    return f"{one} and {other} are {'an unlikely' if clear else 'a less usual'} pairing"


def _good(facet: str, first: Item, second: Item, clear: bool) -> str:
    one, other = _names(facet, first, second)
    plain = [item.traits.pattern == "plain" for item in (first, second)]
    match facet:
        case "colour":
            return f"{one} and {other} sit well together in colour"
        case "pattern" if all(plain):
            return f"{one} and {other} keep the look calm"
        case "pattern" if any(plain):
            return f"{other if plain[0] else one} can stand out beside {one if plain[0] else other}"
        case "pattern":
            return f"{one} and {other} do not compete"
        case "shape":
            return f"the shapes of {one} and {other} work together"
    return f"{one} and {other} are {'just the kind of' if clear else 'a'} pairing that stylists choose"
