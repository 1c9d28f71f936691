"""What a caption may not do: repeat itself, stop in mid-phrase, or contradict what has been said.

The rules only strike words out. Which of the other words comes next is up to the decoder.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from fashion_demo.captions.search import Tokens

Claims = Mapping[str, str | None]  # None: the caption must not speak of this

_SOME_WORDS = r"(?:(?:, )?(?!and |with |dress |in )\S+ ){0,2}"
_BEFORE_DRESS = rf"(?= {_SOME_WORDS}(?:\S+ )?\S*dress)"
_BARE = r"sleeveless|strapless|strappy|spaghetti|shoulder straps"

# The words for each shade that the colour probe tells apart.
_SHADES = (
    "beige black blue brown burgundy cream gold green grey khaki multicoloured navy orange|rust pink purple|lilac red "
    "silver white yellow"
)

# Within a topic, the values exclude one another. A phrase counts from its first telling word: with only "neck" struck
# out after "boat", the decoder would write "boat collar".
_TOPICS = {
    "sleeves": {
        "none": _BARE,
        "short": rf"short-sleeved|short {_SOME_WORDS}sleeves|cap|butterfly",
        "half": r"3/4-length|elbow-length",
        "long": rf"long-sleeved|long {_SOME_WORDS}sleeves",
    },
    "arms": {
        "bare": _BARE,
        "covered": r"\S*sleeves|\S+-sleeved|cuffs|cap|butterfly|puff|balloon|raglan|(?:3/4|elbow)-length",
    },
    "length": {
        "short": rf"mini|short{_BEFORE_DRESS}",
        "knee": r"knee-length",
        "calf": r"midi|calf-length",
        "long": rf"maxi|gown|(?:ankle|floor|full)-length|long{_BEFORE_DRESS}",
    },
    "neckline": {
        "v": r"v-neck\S*|wrapover front|wrap front",
        "round": r"round|round(?:ed |-)neck\S*|crew|scoop",
        "square": "square",
        "boat": "boat",
        "high": r"turtle|(?:polo|turtle|roll|high)[ -]?neck\S*",
        "off": r"off-the-shoulder|one-shoulder|strapless",
    },
    "collar": {"stand": "stand-up|mandarin", "shirt": r"shirt collar|shirt dress", "hood": "hood"},
    "neck": {"bare": "round|square|boat|scoop", "collared": "stand-up|shirt collar|with a collar"},
    "fit": {"close": r"fitted|figure-hugging|bodycon", "loose": r"relaxed|oversized|loose"},
    "cloth": {
        cloth: words or cloth
        for cloth, words in {
            "chiffon": "",
            "denim": "",
            "jersey": "jersey|sweatshirt",
            "knit": r"\S*knit\S*",
            "leather": r"leather\S*",
            "satin": "",
            "velvet": "velvet|velour",
        }.items()
    },
    "shade": {words.split("|")[0]: rf"(?<!and )(?:{words})" for words in _SHADES.split()},  # of two, the first
    "occasion": {
        "formal": r"party|parties|galas?|black-tie|formal",
        "cocktail": r"cocktails?",
        "day": r"days?|daytime|everyday|weekends?|afternoons?|lunch\S*",
    },
    "look": {
        "party": r"for (?:an? )?(?:black-tie|formal|galas?)",
        "cocktail": r"for (?:an? )?cocktails?",
        "feminine": "romantic",
        "summer": "for (?:summer|sunny)",
        "winter": "for (?:winter|chilly|cosy)",
        "none": "for (?:everyday|days|daytime|weekend)",
    },
    "season": {"summer": "summer|sunny", "winter": "winter|chilly"},
    "style": {
        "alternative": "offbeat|free-spirited",
        "casual chic": "casual-chic|effortless",
        "classic": "classic|timeless",
        "edgy": "edgy|bold",
        "girly": "feminine|romantic",
        "sporty": "sporty|athletic",
        "trendy": "on-trend|modern",
    },
}
_PATTERNS = [
    (topic, value, re.compile(rf" (?:{words})(?= )"))
    for topic, values in _TOPICS.items()
    for value, words in values.items()
]
_LINKS = frozenset(", a an and at by for from in is of on or that the this to with down across".split())  # noqa: SIM905
_MAY_RECUR = frozenset({"short", "long", "narrow", "wide"})


@lru_cache(maxsize=4096)
def claims(tokens: Tokens) -> frozenset[tuple[str, str]]:
    """Each (topic, value) that the words assert."""
    text = f" {' '.join(tokens)} "
    return frozenset((topic, value) for topic, value, pattern in _PATTERNS if pattern.search(text))


def may_follow(tokens: Tokens, known: Claims) -> bool:
    """Whether the last token can stay, given that the ones before it could."""
    *before, last = tokens
    if last in _LINKS:
        return before[-1:] != [last]
    if last in before and (last not in _MAY_RECUR or (before[-1], last) in pairwise(before)):
        return False
    if last == "dress" and "shade" in known and "shade" not in dict(claims(tokens)):
        return False
    said = dict(known)
    return all(said.setdefault(topic, value) == value for topic, value in claims(tokens))


def may_end(tokens: Tokens) -> bool:
    return tokens[-1] not in _LINKS | _MAY_RECUR and tokens[-2:-1] != (",",)
