"""Training briefs, joined at random from the parts in phrases.toml, so that their labels are known."""

import calendar
import random
import tomllib
from pathlib import Path
from typing import NamedTuple

from fashion_demo.styling.reader import AVOIDED, WANTED

_PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
_JOINS = (", ", ", ", ", ", ", ", ". ", "; ", " - ", " ", " and ", ", but ")
_MONTHS = ("in {}", "in {}", "in {}", "this {}", "in late {}", "in early {}", "{}", "on 14 {}", "next {}")


class Mention(NamedTuple):
    """Where a colour is named."""

    start: int
    end: int
    role: int
    colours: list[str]


class Example(NamedTuple):
    text: str
    formality: int  # 0 where it is not said
    warmth: int
    mentions: list[Mention]


def compose(count: int, seed: int = 0) -> list[Example]:
    """Each occasion, weather and aside by itself, then mixtures up to `count`."""
    alone = [
        *(Example(text, int(level), 0, []) for text, level in _listed("occasions") + _listed("dress_codes")),
        *(Example(text, int(levels[0]), int(levels[2]), []) for text, levels in _listed("outings")),
        *(Example(text, 0, int(level), []) for text, level in _listed("weather")),
        *(Example(text, 0, 0, []) for text in _split(_PHRASES["wording"]["asides"])),
    ]
    chance = random.Random(seed)
    return [*alone, *(_mixture(chance) for _ in range(count - len(alone)))]


def _mixture(chance: random.Random) -> Example:
    opening, formality, warmth = "", 0, 0
    if chance.random() < 0.88:
        opening, levels = chance.choice(_listed("occasions") + _listed("outings"))
        formality, warmth = int(levels[0]), int(levels[2:] or 0)
    if chance.random() < 0.45:
        setting, implied = _setting(chance)
        opening, warmth = f"{opening} {setting}".strip(), (warmth if warmth in (1, 5) else implied or warmth)
    clauses: list[tuple[str, list[Mention]]] = []
    if chance.random() < 0.35:
        weather, level = chance.choice(_listed("weather"))
        clauses, warmth = [(weather, [])], int(level)
    if chance.random() < 0.12:
        code, level = chance.choice(_listed("dress_codes"))
        clauses, formality = [*clauses, (code, [])], int(level)
    clauses += [_colour_clause(chance, role) for role in (WANTED, AVOIDED) if chance.random() < 0.3]
    if chance.random() < 0.15 or not (opening or clauses):
        clauses.append((chance.choice(_split(_PHRASES["wording"]["asides"])), []))
    chance.shuffle(clauses)
    if opening:
        framed = chance.choice(_split(_PHRASES["wording"]["frames"])).format(opening) if formality else opening
        if formality and chance.random() < 0.3:
            framed = framed.removeprefix("a ").removeprefix("an ").removeprefix("the ")
        clauses.insert(0 if chance.random() < 0.75 else len(clauses), (framed, []))

    text = ""
    mentions: list[Mention] = []
    for clause, own in clauses:
        text += chance.choice(_JOINS[:7] if mentions else _JOINS) if text else ""
        mentions += [each._replace(start=each.start + len(text), end=each.end + len(text)) for each in own]
        text += clause
    return Example(text, formality, warmth, mentions)


def _setting(chance: random.Random) -> tuple[str, int]:
    """A place, a month or both, and the warmth to expect there and then."""
    name = chance.choice([*_PHRASES["climates"], "unnamed", "temperate", "southern_european"])
    climate, month = _PHRASES["climates"][name], chance.randrange(12)
    place = "" if name == "unnamed" and chance.random() < 0.75 else f"in {chance.choice(_split(climate['places']))}"
    if place and chance.random() < 0.3:
        return place, climate["usual"]
    return f"{place} {chance.choice(_MONTHS).format(calendar.month_name[month + 1])}".strip(), climate["months"][month]


def _colour_clause(chance: random.Random, role: int) -> tuple[str, list[Mention]]:
    text, after = chance.choice(_split(_PHRASES["wording"]["wanted" if role == WANTED else "avoided"])).split("{}")
    mentions: list[Mention] = []
    for name, colours in chance.sample(_listed("colours"), chance.choice((1, 1, 1, 2, 2, 3))):
        text += chance.choice((" or ", " and ")) if mentions else ""
        mentions.append(Mention(len(text), len(text) + len(name), role, colours.split()))
        text += name
    return text + after, mentions


def _listed(table: str) -> list[tuple[str, str]]:
    return [(phrase, label) for label, phrases in _PHRASES[table].items() for phrase in _split(phrases)]


def _split(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split(";")]
