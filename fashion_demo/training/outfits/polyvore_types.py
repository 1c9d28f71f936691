"""Polyvore21K's 380 categories, merged into the paper's 37 types.

The paper lists its types and not the mapping, so this one is model-written from the categories' names.
"""

import re

# Each of the paper's types: the nearest of our 11, and the names that it takes. The first match wins.
_MERGED = {
    "wedding dresses": ("all-body", "wedding dresses"),
    "activewear": ("tops", "activewear.*|sports bras"),
    "swimwear": ("all-body", "swimwear|bikini.*|.*swimsuits"),
    "cover-ups": ("all-body", "cover-ups"),
    "sleepwear": ("all-body", "sleepwear|pajamas|robes|chemises"),
    "underwear": ("tops", "intimates|underwear|bras|panties.*|camisoles|shapewear"),
    "costumes": ("all-body", "costumes"),
    "maternity": ("tops", "maternity"),
    "baby": ("tops", "baby"),
    "boys": ("tops", "boys"),
    "girls": ("tops", "girls"),
    "kids": ("tops", "kids"),
    "juniors": ("tops", "juniors"),
    "clothing": ("tops", "clothing|fashion"),
    "dresses": ("all-body", ".*dresses|gowns"),
    "jumpsuits": ("all-body", "jumpsuits|rompers"),
    "suits": ("all-body", "suits"),
    "skirts": ("bottoms", ".*skirts"),
    "jeans": ("bottoms", ".*jeans"),
    "pants": ("bottoms", ".*pants|leggings"),
    "shorts": ("bottoms", "shorts"),
    "cardigans and vests": ("outerwear", "cardigans|vests"),
    "sweaters and hoodies": ("tops", "sweaters|sweatshirts|hoodies"),
    "tops": ("tops", "(tank )?tops|tunics|blouses|.*shirts|polos"),
    "outerwear": ("outerwear", "outerwear|coats|jackets|.*blazers"),
    "bags and wallets": (
        "bags",
        "(tote |shoulder |messenger |hand)?bags|clutches|luggage|.*wallets|backpacks|briefcases",
    ),
    "shoes": (
        "shoes",
        ".*(shoes|boots|booties)|pumps|sandals|flats|flip flops|sneakers|slippers|loafers.*|oxfords|clogs",
    ),
    "belts": ("accessories", "belts"),
    "gloves": ("accessories", "gloves"),
    "ties": ("accessories", "(bow )?ties"),
    "hosiery and socks": ("accessories", "hosiery|socks|tights"),
    "hats": ("hats", "hats"),
    "scarves": ("scarves", "scarves"),
    "eyewear": ("sunglasses", "eyewear|.*glasses"),
    "watches": ("jewellery", "watches.*"),
    "jewellery": ("jewellery", "jewelry|necklaces|earrings|rings|brooches|bracelets.*|charms.*|cuff links"),
    "accessories": ("accessories", "(hair )?accessories|umbrellas|suspenders|handkerchiefs|key rings.*|money clips"),
}


def merged_type(category: str) -> tuple[str, str] | None:
    """Our type and the paper's; None for what is not clothing, shoes, bags or accessories."""
    name = category.lower().removeprefix("men's ")
    return next(((ours, paper) for paper, (ours, names) in _MERGED.items() if re.fullmatch(names, name)), None)
