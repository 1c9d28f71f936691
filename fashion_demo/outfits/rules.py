"""What makes a set of items unwearable or incomplete, however well its colours agree."""

from collections import Counter
from collections.abc import Sequence

from fashion_demo.taxonomy import ITEM_TYPES


def clashes(types: Sequence[str], digests: Sequence[str]) -> list[str]:
    """Why these items cannot be worn together; `digests` names each one's content."""
    found = ["The same piece is here more than once."] if len(set(digests)) < len(digests) else []
    counts = Counter(dict(sorted(zip(digests, types, strict=True))).values())
    for type_, count in sorted(counts.items()):
        limit, name = ITEM_TYPES[type_].most, ITEM_TYPES[type_].plural
        if count > limit:
            found.append(f"There are {count} {name}; keep {'one' if limit == 1 else f'at most {limit}'}.")
    return found


def problems(types: Sequence[str], digests: Sequence[str]) -> list[str]:
    """Why these items are not an outfit."""
    found = clashes(types, digests)
    if not found and len(set(types)) == 1:
        found.append(f"These are all {ITEM_TYPES[types[0]].plural}; add another type of piece.")
    return found


def missing(types: Sequence[str]) -> list[str]:
    """What a whole outfit would still need."""
    clothes = {"tops": "a top", "bottoms": "trousers or a skirt"}
    needed = [] if "all-body" in types else [name for type_, name in clothes.items() if type_ not in types]
    if len(needed) == len(clothes):
        needed = ["a dress, or a top and a bottom"]
    return needed if "shoes" in types else [*needed, "shoes"]


def layers(type_: str) -> bool:
    """Whether two items of this type can be in one outfit."""
    return ITEM_TYPES[type_].most > 1
