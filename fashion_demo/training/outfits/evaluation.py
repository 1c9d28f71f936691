"""Measuring an outfit model on people's outfits, through the public API, as a user's program would."""

from collections import Counter
from collections.abc import Sequence
from itertools import batched

from sklearn.metrics import roc_auc_score

from fashion_demo.figures import Figures
from fashion_demo.items import Item
from fashion_demo.styling.suitability import CLOTHES
from fashion_demo.stylist import Stylist
from fashion_demo.training.outfits.data import Blank, Indices, Split
from fashion_demo.training.outfits.metrics import Metrics, measure
from fashion_demo.training.progress import in_parallel

_SAMPLE = 60


def evaluate_outfits(stylist: Stylist, split: Split, thorough: bool = True) -> Figures:
    items = read_items(stylist, [(item.image, item.type, item.description) for item in split.items])
    metrics = measure_items(stylist, split, items)
    scores = [stylist.score(items[index] for index in outfit.items).score for outfit in split.labelled]
    figures = {
        "auc": metrics.auc,
        "auc_of_score": float(roc_auc_score([own.real for own in split.labelled], scores)),
        "fitb": metrics.fitb,
    }
    if thorough and any(item.description for item in items):
        bare = read_items(stylist, [(item.image, item.type, None) for item in split.items])
        figures["fitb_photos_only"] = measure_items(stylist, split, bare).fitb
    return figures | ({"commonest_accessory": _commonest_accessory(stylist, items)} if thorough else {})


def read_items(stylist: Stylist, requests: Sequence[Sequence[object]]) -> list[Item]:
    """`Stylist.items`, on every core."""
    chunks = in_parallel(
        lambda chunk: list(stylist.items(chunk)), list(batched(requests, 16, strict=False)), "Reading photos"
    )
    return [item for chunk in chunks for item in chunk]


def measure_items(stylist: Stylist, split: Split, items: Sequence[Item]) -> Metrics:
    def rate(outfits: Sequence[Indices]) -> list[float]:
        return [stylist.score(items[index] for index in outfit).compatibility for outfit in outfits]

    def choose(blanks: Sequence[Blank]) -> list[int]:
        choices = (
            stylist.fill_blank((items[n] for n in own.items), (items[n] for n in own.candidates)) for own in blanks
        )
        return [blank.candidates[choice.best] for blank, choice in zip(blanks, choices, strict=True)]

    return measure(split, rate, choose)


def _commonest_accessory(stylist: Stylist, items: Sequence[Item]) -> float:
    rack, clothes = stylist.rack(items), [item for item in items if item.type in CLOTHES]
    looks = [look for item in clothes[:: max(1, len(clothes) // _SAMPLE)] for look in stylist.complete([item], rack)]
    uses = Counter(n for look in looks for n in look.added if items[n].type not in (*CLOTHES, "outerwear"))
    return max(uses.values(), default=0) / max(1, len(looks))
