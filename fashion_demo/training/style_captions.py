"""Style sentences for training, built from people's labels and a model-written phrase bank.

No public set has style sentences. These are only what the decoder learns from: the app fills in no template.
"""

import random
import re
from collections.abc import Mapping

from fashion_demo.captions.looks import NO_LOOK, look_of_labels
from fashion_demo.captions.rules import claims

Labels = Mapping[str, str]

_COLOURS = {
    "army green": "khaki",
    "bordeaux": "burgundy",
    "bright multi-coloured": "multicoloured",
    "burnt orange": "rust",
    "denim": "blue",
    "electric blue": "blue",
    "floral": "",
    "multi": "multicoloured",
    "multi-coloured": "multicoloured",
    "off-white": "cream",
    "pastel": "",
    "sand": "beige",
    "stone": "beige",
}
_SHOP_SHADES = {"dark blue": "navy", "dark red": "burgundy", "off white": "cream", "light orange": "", "light red": ""}
_PATTERNS = {
    "floral": "floral",
    "print": "printed",
    "animal print": "animal-print",
    "polka dot": "polka-dot",
    "checked": "checked",
    "striped": "striped",
    "pinstriped": "striped",
    "paisley": "paisley",
}
_FABRICS = {
    "lace": "lace",
    "satin": "satin",
    "tulle": "tulle",
    "chiffon": "chiffon",
    "velvet": "velvet",
    "denim": "denim",
    "faux leather": "leather-look",
    "knit": "knitted",
    "rib": "ribbed",
    "sweat": "sweatshirt",
}
_LENGTHS = {"extra short": "mini", "short": "mini", "knee-length": "knee-length", "calf-length": "midi", "long": "maxi"}
_FITS = {"bodycon": "figure-hugging", "loose fit": "relaxed", "oversized": "oversized"}
_SLEEVES = {  # before "dress", or after "with"
    "long": ("long-sleeved", "long sleeves"),
    "short": ("short-sleeved", "short sleeves"),
    "elbow length": ("", "elbow-length sleeves"),
    "sleeveless": ("sleeveless", ""),
    "spaghetti straps": ("strappy", "spaghetti straps"),
    "one shoulder": ("one-shoulder", ""),
    "strapless": ("strapless", ""),
}
_NECKS = {
    "crew neck": "a round neckline",
    "low-cut v-neck": "a v-neck",
    "v-neck": "a v-neck",
    "wrap": "a wrap front",
    "square neck": "a square neckline",
    "scoop neck": "a scoop neck",
    "boat neck": "a boat neck",
    "cowl neck": "a cowl neck",
    "standing collar": "a stand-up collar",
    "mandarin collar": "a stand-up collar",
    "high collar": "a stand-up collar",
    "turn-down collar": "a shirt collar",
    "shirt collar": "a shirt collar",
    "polo shirt": "a polo collar",
    "peter pan collar": "a rounded collar",
    "volant collar": "a frilled collar",
    "hood": "a hood",
}
_MOODS = {
    "alternative": ("an offbeat", "a free-spirited"),
    "casual chic": ("a casual-chic", "an effortless"),
    "classic": ("a classic", "a timeless"),
    "edgy": ("an edgy", "a bold"),
    "girly": ("a feminine",),
    "sporty": ("a sporty", "an athletic"),
    "trendy": ("an on-trend", "a modern"),
}
_OPENINGS = ("is made for", "is just right for", "is perfect for", "works well for")
_EVENTS = {
    "party": ("black-tie parties", "formal evening parties", "galas and grand parties", "a black-tie gala"),
    "cocktail": ("cocktail evenings", "cocktail hour", "cocktails and dinner", "a cocktail reception"),
    "feminine": ("romantic daytime dates", "romantic lunches", "a romantic afternoon out"),
    "summer": ("summer days", "sunny weekends", "sunny afternoons in town", "summer lunches"),
    "winter": ("winter days", "chilly weekends", "cosy winter afternoons", "chilly days in town"),
    NO_LOOK: ("everyday wear", "days in town", "daytime plans", "weekend outings"),
}

_WARM = re.compile(r"sweat|knit|rib|velvet|cord|flannel|fleece|leather|fur|wool|cashmere|acrylic|hood|polo neck")
_DARK = re.compile(r"black|navy|bordeaux|brown|dark|grey")


def season_of(labels: Labels) -> str:
    """Winter: long sleeves in a warm fabric. Summer: bare arms in a light fabric that is not plain and dark."""
    warm = _WARM.search(" ".join(labels.get(name, "") for name in ("fabric", "material", "collar")))
    if labels.get("sleeves") == "long":
        return "winter" if warm else NO_LOOK
    bare = labels.get("sleeves") in ("short", "sleeveless", "spaghetti straps", "strapless", "one shoulder")
    bright = not _DARK.search(labels.get("colour", "")) or labels.get("pattern") == "floral"
    return "summer" if bare and bright and not warm else NO_LOOK


def colour_name(label: str) -> str:
    name = _COLOURS.get(label, label.removesuffix(" multi-coloured"))
    return name.replace("pastel purple", "lilac").replace("pastel", "pale").replace("/", " and ")


def shade_of(label: str) -> str:
    """The shade of a shop's colour name, or of the first of two; empty if it has none."""
    name = _SHOP_SHADES.get(label, colour_name(label))
    return dict(claims(tuple(name.split()))).get("shade", "")


def style_caption(labels: Labels, rng: random.Random) -> str:
    """One of the many ways to say what these labels say."""
    label = {name: labels.get(name, "") for name in ("sleeves", "fabric", "pattern", "length", "fit", "style")}
    sleeved, sleeves = _SLEEVES.get(label["sleeves"], ("", ""))
    if sleeved and sleeves:
        sleeved, sleeves = rng.choice([(sleeved, ""), ("", sleeves)])
    fabric = next((word for name, word in _FABRICS.items() if name in label["fabric"]), "")
    adjectives = [
        sleeved or _FITS.get(label["fit"], ""),
        colour_name(labels.get("colour", "")),
        _PATTERNS.get(label["pattern"], fabric),
        _LENGTHS.get(label["length"], ""),
    ]
    neck = _NECKS.get(labels.get("collar", "")) or _NECKS.get(labels.get("neckline", ""), "")
    details = " and ".join(filter(None, [neck, sleeves]))
    opening = rng.choice(_OPENINGS)
    if label["style"] in _MOODS:
        opening = f"is {rng.choice(_MOODS[label['style']])} {rng.choice(['choice', 'pick'])} for"
    event = rng.choice(_EVENTS[look_of_labels(labels)])
    return " ".join(filter(None, ["this", *adjectives, "dress", details and f"with {details}", opening, event]))
