"""The one table of types, and the values of each trait."""

import re
from typing import NamedTuple

from fashion_demo.errors import InputError

GARMENTS = ("tops", "bottoms", "all-body", "outerwear")


class ItemType(NamedTuple):
    label: str  # on the page
    plural: str  # as in "There are 3 …"
    most: int  # that one person wears at once
    kinds: tuple[str, ...]  # what people also call it


def _type(label: str, plural: str, most: int, kinds: str) -> ItemType:
    return ItemType(label, plural, most, tuple(kinds.split(", ")))


# Polyvore68K's types. Checkpoints number them in this order.
ITEM_TYPES = frozendict(
    {
        "accessories": _type("Accessories", "accessories", 4, "accessory, belt, gloves, wallet, tie, hair clip"),
        "all-body": _type("Dresses", "dresses or jumpsuits", 1, "dress, jumpsuit, gown, playsuit, dungarees"),
        "bags": _type("Bags", "bags", 2, "bag, handbag, tote, clutch, backpack"),
        "bottoms": _type("Bottoms", "bottoms", 1, "bottom, trousers, pants, jeans, skirt, shorts, leggings"),
        "hats": _type("Hats", "hats", 1, "hat, cap, beanie, beret"),
        "jewellery": _type("Jewellery", "pieces of jewellery", 6, "jewelry, earrings, necklace, bracelet, ring, watch"),
        "outerwear": _type("Coats", "coats or jackets", 2, "coat, jacket, blazer, parka"),
        "scarves": _type("Scarves", "scarves", 1, "scarf, shawl"),
        "shoes": _type("Shoes", "pairs of shoes", 1, "footwear, boots, sandals, trainers, sneakers, heels"),
        "sunglasses": _type("Sunglasses", "pairs of glasses", 1, "glasses, eyewear"),
        "tops": _type("Tops", "tops", 3, "top, shirt, t-shirt, blouse, sweater, jumper, cardigan, hoodie"),
    }
)
TYPES = tuple(ITEM_TYPES)

# Each colour, and what shops and stylists also call it.
_COLOUR_NAMES = frozendict(
    {
        "black": "",
        "grey": "gray, charcoal, anthracite",
        "white": "",
        "cream": "off-white, off white, ivory, ecru",
        "beige": "sand, stone, camel, taupe, nude",
        "brown": "tan, chocolate, cognac, mole",
        "navy": "dark blue, navy blue",
        "blue": "denim, cobalt, indigo",
        "light-blue": "light blue, pale blue, pastel blue, sky blue",
        "teal": "turquoise, petrol",
        "green": "emerald, mint, sage, lime",
        "olive": "khaki, army green, khaki green, olive green",
        "yellow": "mustard, ochre",
        "orange": "rust, coral, peach, terracotta",
        "red": "scarlet",
        "burgundy": "bordeaux, maroon, dark red, wine, berry",
        "pink": "magenta, fuchsia, blush",
        "purple": "lilac, lavender, plum, violet, mauve",
        "silver": "",
        "gold": "",
        "multi": "multicoloured, multi-coloured",
    }
)
COLOURS = tuple(_COLOUR_NAMES)
PATTERN_WORDS = frozendict(
    plain="",
    graphic="graphic",
    print="printed",
    stripe="striped",
    floral="floral",
    check="checked",
    animal="animal-print",
    dot="polka-dot",
)
PATTERNS = tuple(PATTERN_WORDS)
FORMALITY = frozendict({1: "sport or beach", 2: "casual", 3: "smart casual", 4: "business or cocktail", 5: "evening"})
WARMTH = frozendict({1: "hot weather", 2: "warm weather", 3: "mild weather", 4: "cool weather", 5: "cold weather"})

FAULTS = ("colour", "pattern", "formality", "season", "shape")
FACETS = (*FAULTS, "match")


def _stem(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).rstrip("es")


_TYPE_BY_NAME = frozendict({_stem(name): type_ for type_, own in ITEM_TYPES.items() for name in (type_, *own.kinds)})


def parse_type(name: str) -> str:
    """One of `TYPES`, from any common name for it."""
    try:
        return _TYPE_BY_NAME[_stem(str(name))]
    except KeyError:
        raise InputError(f"“{name}” is not a type of piece. Use one of: {', '.join(TYPES)}.") from None


_COLOUR_BY_NAME = frozendict(
    {name: colour for colour, names in _COLOUR_NAMES.items() for name in (colour, *names.split(", ")) if name}
)
_ANY_COLOUR = re.compile(rf"\b(?:{'|'.join(sorted(_COLOUR_BY_NAME, key=len, reverse=True))})\b")


def colours_named(text: str) -> list[str]:
    """Those of `COLOURS` that a text in lower case names, in its order."""
    return [_COLOUR_BY_NAME[name] for name in _ANY_COLOUR.findall(text)]


def colour_named(text: str) -> str | None:
    return next(iter(colours_named(text)), None)
