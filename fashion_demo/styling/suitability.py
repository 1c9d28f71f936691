"""How well items suit a brief, going by their traits, and what a wardrobe lacks for it."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from fashion_demo.styling.briefs import Brief, colour_names
from fashion_demo.styling.rack import Group, Rack
from fashion_demo.taxonomy import COLOURS, FORMALITY, WARMTH

CLOTHES = ("tops", "bottoms", "all-body")
_ANY_WEATHER, _COAT_WEATHER = 3, 4

_LEVELS = np.array(list(FORMALITY))

# In points of the score: what an item costs for each step from the brief and for each one beyond what the brief allows,
# and what it gains for a wanted colour.
_FORMALITY_STEP, _WARMTH_STEP, _STEP_TOO_FAR, _WANTED_COLOUR = 3, 1.5, 20, 8


class Fit(NamedTuple):
    """One value for each item of a group."""

    misses: np.ndarray  # steps beyond what the brief allows; 0 where the item suits it
    doubts: np.ndarray  # the misses to expect, given that its traits may be misread
    costs: np.ndarray  # ranks the items that suit it


def fit(group: Group[Any], brief: Brief) -> Fit:
    """An item suits a brief when it is within one step of its formality and warmth, and in no avoided colour."""
    # Each has a row for formality and one for warmth, with a value for each level.
    steps = np.array([abs(_LEVELS - level) if level else 0 * _LEVELS for level in (brief.formality, brief.warmth)])
    too_far = (steps - 1).clip(0)
    if group.type != "outerwear":  # jeans do for any weather; a light jacket does not
        too_far[1, _ANY_WEATHER - 1] = 0
    misses = too_far[0, group.formality - 1] + too_far[1, group.warmth - 1] + _coloured(group, brief.avoid)
    doubts = (group.level_chances * too_far).sum(axis=(1, 2))
    costs = (group.level_chances * steps * [[_FORMALITY_STEP], [_WARMTH_STEP]]).sum(axis=(1, 2))
    costs -= _coloured(group, brief.colours) * _WANTED_COLOUR * (1 if group.type in CLOTHES else 0.5)
    places = 2 if group.type == "all-body" else 1  # so that a dress compares with a top and a bottom
    return Fit(misses, doubts, places * costs + _STEP_TOO_FAR * doubts)


def needs(brief: Brief) -> tuple[str, ...]:
    """The types that a look must have besides its clothes."""
    return ("shoes", "outerwear") if (brief.warmth or 0) >= _COAT_WEATHER else ("shoes",)


def ways_to_dress(worn: Collection[str]) -> list[tuple[str, ...]]:
    """The sets of types that clothe the body and agree with the types already worn."""
    separates, one_piece = ("tops", "bottoms"), ("all-body",)
    if "all-body" in worn:
        return [one_piece]
    return [separates] if any(type_ in worn for type_ in separates) else [separates, one_piece]


def lacks(rack: Rack[Any], brief: Brief, worn: Collection[str] = ()) -> list[str]:
    """Sentences that say what the rack would need for the brief, beside items of the types `worn`."""
    groups = rack.groups()
    suiting = {type_: fit(group, brief).misses == 0 for type_, group in groups.items()}
    met = {*worn, *(type_ for type_, rows in suiting.items() if rows.any())}
    ways = [[type_ for type_ in way if type_ not in met] for way in ways_to_dress(worn)]
    wanting = [*(ways[0] if all(ways) else ()), *(type_ for type_ in needs(brief) if type_ not in met)]
    names = {"tops": "tops", "bottoms": "trousers or skirts", "shoes": "shoes", "outerwear": "coats or jackets"}
    if ways == [["tops", "bottoms"], ["all-body"]]:
        wanting, names = ["all-body", *wanting], names | {"all-body": "dresses"}
    found = [f"There are no {names[type_]}{_purpose(groups.get(type_), brief)}." for type_ in wanting]
    if brief.colours and not any((rows & _coloured(groups[t], brief.colours)).any() for t, rows in suiting.items()):
        found.append(f"Nothing that suits the brief is {colour_names(brief.colours)}.")
    return found


def _coloured(group: Group[Any], colours: Collection[str]) -> np.ndarray:
    return np.isin(group.colour, [COLOURS.index(colour) for colour in colours])


def _purpose(group: Group[Any] | None, brief: Brief) -> str:
    """The parts of the brief that rule out the whole group, each alone if any does, or else together."""
    if group is None:
        return ""
    parts = {
        f" for {FORMALITY.get(brief.formality or 0)} wear": Brief(formality=brief.formality),
        f" for {WARMTH.get(brief.warmth or 0)}": Brief(warmth=brief.warmth),
        f" that are not {colour_names(brief.avoid)}": Brief(avoid=brief.avoid),
    }
    misses = {words: fit(group, part).misses for words, part in parts.items()}
    causes = [words for words in parts if misses[words].all()] or [words for words in parts if misses[words].any()]
    return "".join(causes).replace(" wear for ", " wear in ")
