"""A shop's description, cut down to what a photo of the dress's front can show."""

import re

_FIBRES = (
    r"cotton|viscose|lyocell|tencel|linen|silk|wool|cashmere|mohair|alpaca|merino|polyester|polyamide|nylon|"
    r"modal|cupro|rayon|acrylic|hemp|ramie|elastane|lambswool|triacetate|acetate|ecovero|livaeco|lenzing"
)
_QUALITIES = r"organic|recycled|pima|mulberry|pure|premium"
_FIBRE = rf"(?:(?:{_QUALITIES}) )*(?:{_FIBRES})(?:[- ](?:blend|mix))?"
_FIBRE_LIST = rf"{_FIBRE}(?:(?:, | and |/| ){_FIBRE})*"
_MADE_OF = r"made (?:partly )?(?:from|of|with|in)|containing"
_CLOTH = (
    r"jersey|weave|fabric|poplin|denim|twill|satin|chiffon|cr[eê]pe|\S*knit|lace|voile|velour|corduroy|flannel|"
    r"chambray|seersucker|tulle|mesh|terry|piqué|dress"
)
_HIDDEN_QUALITIES = r"detachable|removable|adjustable|(?:slightly |super)?stretchy?|(?:un)?lined"  # of a thing in sight
_HIDDEN_MAKE = r"double-layered|padded|nursing"  # all that is said of the thing
_UNSEEN = re.compile(
    rf"\b(?:{_FIBRES}|{_QUALITIES}|{_HIDDEN_QUALITIES}|{_HIDDEN_MAKE}|blend|content|conceal\w*|hidden|invisible|"
    r"zips?|lining|back|inside|inner|underdress|hook\S*|silicone|boning|pockets?|pads|feel|support|(?<!relaxed )fit|"
    r"discreet|double|layers?|tummy|cups|exclusive|collection|edition|can)\b"
)
_REWRITES = [
    (r"[™®]|(?<=[lo])tm\b|(?: at the|(?<!the)) front and back\b| that [^,]*\b(?:back|zip)\b[^,]*", ""),
    (r"(?<=the front) and back\b", ""),
    (rf" (?:{_MADE_OF}) (?:some |an? |\S+, |soft |airy )*{_FIBRE_LIST}(?: weave)?", ""),
    (rf" woven in (?:an? )?{_FIBRE_LIST}", " in woven fabric"),
    (rf"(?:, | ){_FIBRE_LIST} (?=(?:\S+ )?(?:{_CLOTH})\b)", " "),
    (rf" in (?:an? )?((?:\S+ ){{1,2}}?){_FIBRE_LIST}(?= with|$)", r" in \1fabric"),
    (rf" in (?:an? )?{_FIBRE_LIST}(?= with|$)", ""),
]
# A comma after one of these is inside a feature, as in "long, wide sleeves".
_ADJECTIVES = ("long", "short", "wide", "narrow", "small", "deep", "large", "low", "high", "ed", "ive", "al")
_FEATURE_BREAK = re.compile("".join(f"(?<!{word})" for word in _ADJECTIVES) + r"(?:,? and |, )")


def sentences(description: str) -> list[str]:
    return re.split(r"(?<=[.!?])\s+", description.strip())


def visible_caption(description: str, pattern: str | None = None) -> str | None:
    """The first sentence without fibre content, linings, fastenings or the back; None if it names no dress.

    Features from the next sentence take the place of those that go.
    """
    first, second, *_ = (sentence.lower().rstrip(".") for sentence in (*sentences(description), ""))
    weave = {"solid": "a plain weave", "all over pattern": "a patterned weave"}.get((pattern or "").lower())
    head, _, details = _rewrite(first).partition(" with ")
    head = re.sub(r"\ban? weave", weave or "woven fabric", _without(f"{_HIDDEN_QUALITIES}|{_HIDDEN_MAKE}", head))
    if _UNSEEN.search(head) or not re.search(r"dress|tunic|kaftan|gown", head):
        return None
    features = _FEATURE_BREAK.split(details)
    candidates = [_without(_HIDDEN_QUALITIES, part) for part in (*features, *_FEATURE_BREAK.split(_rewrite(second)))]
    kept = [feature for feature in candidates if feature and not _UNSEEN.search(feature)][: len(features)]
    if details and kept != features:
        details = " and ".join(filter(None, [", ".join(kept[:-1]), *kept[-1:]]))
    text = f"{head} with {details}" if details else head
    return re.sub(r"\ban? (?=(\w))", lambda article: "an " if article[1] in "aeiou" else "a ", text)


def _rewrite(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _without(adjectives: str, phrase: str) -> str:
    shorter = re.sub(rf"(?:, | |^)(?:{adjectives})(?=,? (?!at |and |in ))", "", phrase)
    return re.sub(r"\b(an?|in|with),", r"\1", shorter).lstrip(", ")
