"""A first description of a piece, for the stylist to correct: the words that SigLIP finds nearest its photo."""

import torch

from fashion_demo.backbone.features import Backbone
from fashion_demo.items import Item

_COLOURS = "black white cream beige camel brown grey navy blue green khaki yellow orange red burgundy pink purple"
_METALS = "gold silver"
_PATTERNS = "floral striped plaid polka-dot leopard denim lace"
_KINDS = {
    "accessories": "belt gloves wallet tie headband",
    "all-body": "dress jumpsuit",
    "bags": "bag tote clutch backpack",
    "bottoms": "trousers jeans skirt shorts leggings",
    "hats": "hat cap beanie",
    "jewellery": "earrings necklace bracelet ring watch",
    "outerwear": "coat jacket blazer",
    "scarves": "scarf",
    "shoes": "shoes boots sandals trainers loafers",
    "sunglasses": "sunglasses",
    "tops": "top t-shirt shirt blouse jumper cardigan hoodie",
}
_PATTERN_LEAD = 0.02  # over "plain"; at this lead, one plain dress in twenty-five is given a pattern


def describe(backbone: Backbone, item: Item) -> str:
    photo = torch.nn.functional.normalize(item.photo.pooled.float(), dim=0)

    def nearest(choices: str) -> tuple[float, str]:
        words = choices.split()
        return max(zip((backbone.words(words).float() @ photo).tolist(), words, strict=True))

    _, colour = nearest(f"{_COLOURS} {_METALS}" if item.type in ("jewellery", "shoes", "bags") else _COLOURS)
    _, kind = nearest(_KINDS[item.type])
    closeness, pattern = nearest(_PATTERNS)
    may_have_one = item.type not in ("jewellery", "sunglasses", "shoes") and kind != "jeans"
    patterned = may_have_one and closeness > nearest("plain")[0] + _PATTERN_LEAD
    return " ".join([colour, pattern, kind] if patterned else [colour, kind])
