"""A shop's own name for a type, such as "Women > Jumpers & Cardigans"."""

import re

from fashion_demo.errors import InputError
from fashion_demo.tables import Row
from fashion_demo.taxonomy import parse_type

_LEVELS = re.compile(r"[>\u203a»|]|\s/\s")
_JOINED = re.compile(r"&|,|/|\+|\band\b", re.IGNORECASE)


def read_type(row: Row) -> str | None:
    """None unless the name clearly means one type, which leaves it to be detected from the photo."""
    *departments, last = map(_level_type, _LEVELS.split(row.get("type") or ""))
    # Shops put hats, bags and jewellery under "Accessories".
    types = {last, *(type_ for type_ in departments if type_ != "accessories")} - {None}
    return types.pop() if len(types) == 1 else None


def _level_type(level: str) -> str | None:
    # The last word says what it is: a "dress shirt" is a shirt.
    names = [name.split() for name in _JOINED.split(level) if name.strip()]
    types = {_known(" ".join(words)) or _known(" ".join(words[-2:])) or _known(words[-1]) for words in names}
    return types.pop() if len(types) == 1 else None


def _known(name: str) -> str | None:
    try:
        return parse_type(name)
    except InputError:
        return None
