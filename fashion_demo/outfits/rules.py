"""What makes a set of pieces unwearable or incomplete, however well its colours agree."""

from collections import Counter
from collections.abc import Sequence

# The most pieces of a type that one person wears at once, and what to call several of them.
_LIMITS = {
    "accessories": (4, "accessories"),
    "all-body": (1, "dresses or jumpsuits"),
    "bags": (2, "bags"),
    "bottoms": (1, "bottoms"),
    "hats": (1, "hats"),
    "jewellery": (6, "pieces of jewellery"),
    "outerwear": (2, "coats or jackets"),
    "scarves": (1, "scarves"),
    "shoes": (1, "pairs of shoes"),
    "sunglasses": (1, "pairs of glasses"),
    "tops": (3, "tops"),
}


def clashes(types: Sequence[str], photos: Sequence[str]) -> list[str]:
    """Why these pieces cannot be worn together; `photos` names each one's content."""
    found = ["The same piece is here more than once."] if len(set(photos)) < len(photos) else []
    counts = Counter(dict(sorted(zip(photos, types, strict=True))).values())
    for type_, count in sorted(counts.items()):
        limit, name = _LIMITS[type_]
        if count > limit:
            found.append(f"There are {count} {name}; keep {'one' if limit == 1 else f'at most {limit}'}.")
    return found


def problems(types: Sequence[str], photos: Sequence[str]) -> list[str]:
    """Why these pieces are not an outfit."""
    found = clashes(types, photos)
    if not found and len(set(types)) == 1:
        found.append(f"These are all {_LIMITS[types[0]][1]}; add another type of piece.")
    return found


def missing(types: Sequence[str]) -> list[str]:
    """What a whole outfit would still need."""
    clothes = {"tops": "a top", "bottoms": "trousers or a skirt"}
    needed = [] if "all-body" in types else [name for type_, name in clothes.items() if type_ not in types]
    if len(needed) == len(clothes):
        needed = ["a dress, or a top and a bottom"]
    return needed if "shoes" in types else [*needed, "shoes"]


def layers(type_: str) -> bool:
    """Whether two pieces of this type can be in one outfit."""
    return _LIMITS[type_][0] > 1
