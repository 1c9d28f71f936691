"""Measuring an outfit model through the public API, as a user's program would."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

import numpy as np
from PIL import Image
from sklearn.metrics import roc_auc_score
from tqdm.auto import tqdm

from fashion_demo.backbone.framing import Map
from fashion_demo.catalog import CatalogItem
from fashion_demo.figures import Figures
from fashion_demo.items import Item
from fashion_demo.photos import PhotoSource, load_photo
from fashion_demo.stylist import Stylist
from fashion_demo.training import backdrops
from fashion_demo.training.outfit_data import Split

_SAMPLE = 200
_CLOTHES = ("tops", "bottoms", "all-body")


def evaluate_outfits(stylist: Stylist, split: Split, thorough: bool = True) -> Figures:
    items = _items(stylist, split.pieces, lambda piece: piece.image)
    real = [verdict.real for verdict in split.verdicts]
    results = [stylist.score(items[index] for index in verdict.items) for verdict in split.verdicts]
    figures = {
        "auc": float(roc_auc_score(real, [result.compatibility for result in results])),
        "auc_of_score": float(roc_auc_score(real, [result.score for result in results])),
        "fitb": _fitb(stylist, split, items),
        "fitb_photos_only": _fitb(stylist, split, _items(stylist, split.pieces, lambda p: p.image, described=False)),
        "attention_on_garment": fmean(
            share_on_garment(stylist.explain(item, [item]).regions, piece.image)
            for item, piece in zip(items, split.pieces, strict=True)
        ),
    }
    if not thorough:
        return figures
    rng = np.random.default_rng(0)
    tinted = _items(stylist, split.pieces, lambda piece: _tinted(piece, rng))
    figures["fitb_tinted"] = _fitb(stylist, split, tinted)
    figures["commonest_accessory"] = _commonest_accessory(stylist, items)
    return figures | _deletion(stylist, split, items) | type_accuracy(stylist, split.pieces)


def type_accuracy(stylist: Stylist, pieces: Sequence[CatalogItem]) -> Figures:
    detected = stylist.items((piece.image, None, None) for piece in _progress(pieces))
    return {"type_accuracy": fmean(item.type == piece.type for item, piece in zip(detected, pieces, strict=True))}


def garment_mask(photo: PhotoSource, shape: tuple[int, ...]) -> Map:
    """How much of each place in a map of this shape the piece covers; for photos on a plain backdrop."""
    mask = backdrops.cut_out(load_photo(photo).image)[1].resize((shape[-1], shape[-2]), Image.Resampling.BOX)
    return np.asarray(mask, dtype=np.float32) / np.float32(255)


def share_on_garment(weights: Map, photo: PhotoSource) -> float:
    return float((weights * garment_mask(photo, weights.shape)).sum() / weights.sum())


def _progress(pieces: Sequence[CatalogItem]) -> Iterable[CatalogItem]:
    return tqdm(pieces, "Reading photos", unit=" photos", leave=False)


def _items(
    stylist: Stylist, pieces: Sequence[CatalogItem], photo: Callable[[CatalogItem], PhotoSource], described: bool = True
) -> list[Item]:
    return list(stylist.items((photo(p), p.type, p.description if described else None) for p in _progress(pieces)))


def _tinted(piece: CatalogItem, rng: np.random.Generator) -> Image.Image:
    return backdrops.tinted(*backdrops.cut_out(load_photo(piece.image).image), rng)[0]


def _fitb(stylist: Stylist, split: Split, items: Sequence[Item]) -> float:
    def pick(given: Sequence[int], candidates: Sequence[int]) -> int:
        return candidates[stylist.fill_blank((items[i] for i in given), (items[i] for i in candidates)).best]

    return fmean(pick(blank.items, blank.candidates) == blank.answer for blank in split.blanks)


def _commonest_accessory(stylist: Stylist, items: Sequence[Item]) -> float:
    rack, clothes = stylist.rack(items), [item for item in items if item.type in _CLOTHES][:_SAMPLE]
    looks = [look for item in clothes for look in stylist.complete([item], rack)]
    uses = Counter(i for look in looks for i in look.added if items[i].type not in (*_CLOTHES, "outerwear"))
    return max(uses.values(), default=0) / max(1, len(looks))


def _deletion(stylist: Stylist, split: Split, items: Sequence[Item]) -> Figures:
    """Paint over regions, or drop a word, and encode the piece again: how far does its score in a blank move?"""
    rng = random.Random(0)
    moves: dict[str, list[float]] = {}
    for blank in tqdm(rng.sample(split.blanks, min(_SAMPLE, len(split.blanks))), "Deleting", leave=False):
        item, others = items[blank.answer], [items[index] for index in blank.items]
        photo, why = load_photo(split.pieces[blank.answer].image).image, stylist.explain(item, others)
        weights = stylist.scorer.fuse(item).regions[0]
        hidden = len(weights) // 10
        changes = {
            "deleting_top_regions": (_painted(photo, item, weights.topk(hidden).indices.tolist()), item.words),
            "deleting_random_regions": (_painted(photo, item, rng.sample(range(len(weights)), hidden)), item.words),
        }
        if len(item.words) > 1:
            dropped = {"top": max(why.words, key=lambda word: word[1])[0], "random": rng.choice(item.words)}
            for name, word in dropped.items():
                changes[f"deleting_{name}_word"] = photo, tuple(w for w in item.words if w != word)
        changed = stylist.items((image, item.type, " ".join(words)) for image, words in changes.values())
        before, *after = stylist.fill_blank(others, [item, *changed]).scores
        for name, score in zip(changes, after, strict=True):
            moves.setdefault(name, []).append(abs(score - before))
    return {name: fmean(values) for name, values in moves.items()}


def _painted(photo: Image.Image, item: Item, regions: list[int]) -> Image.Image:
    """The photo with these regions in the colour of its corner."""
    grid = np.zeros(len(item.photo.regions), dtype=np.float32)
    grid[regions] = 1
    side = round(len(grid) ** 0.5)
    cover = item.photo.frame.spread(grid.reshape(side, side), (photo.height, photo.width))
    blank = Image.new("RGB", photo.size, photo.getpixel((0, 0)))
    return Image.composite(blank, photo, Image.fromarray(cover > cover.max() / 2))
