"""A first description of a piece, for the stylist to correct: the words that SigLIP finds nearest its photo."""

import torch

from fashion_demo.backbone.features import Backbone
from fashion_demo.items import Item

_COLOURS = "black white cream beige camel brown grey navy blue green khaki yellow orange red burgundy pink purple"
_METALS = "gold silver"
_PATTERNS = "floral striped checked polka-dot leopard denim lace"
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
_PATTERN_LEAD = 0.025  # over the other patterns: most pieces have none


def describe(backbone: Backbone, item: Item) -> str:
    photo = torch.nn.functional.normalize(item.photo.pooled.float(), dim=0)

    def nearest(choices: str) -> tuple[str, float]:
        words = choices.split()
        closeness = backbone.words(words).float() @ photo
        return words[int(closeness.argmax())], float(closeness.max() - closeness.median())

    colour = nearest(f"{_COLOURS} {_METALS}" if item.type in ("jewellery", "shoes", "bags") else _COLOURS)[0]
    kind = nearest(_KINDS[item.type])[0]
    pattern, lead = nearest(_PATTERNS)
    patterned = lead > _PATTERN_LEAD and item.type not in ("jewellery", "sunglasses") and kind != "jeans"
    return " ".join([colour, pattern, kind] if patterned else [colour, kind])
