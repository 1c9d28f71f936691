"""Measuring the score, its reasons, its attention and the traits on rated outfits, through the public API."""

import random
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np
from PIL import Image
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from fashion_demo.encoders.features import Cutout
from fashion_demo.figures import Figures, means
from fashion_demo.items import Item
from fashion_demo.photos import load_photo
from fashion_demo.stylist import Stylist
from fashion_demo.taxonomy import FAULTS
from fashion_demo.training.features import Change, Source, mirrored, on_a_floor
from fashion_demo.training.outfits.evaluation import read_items
from fashion_demo.training.progress import in_parallel
from fashion_demo.training.sense.data import Rating, Ratings

_EXPLAINED = 120
_HIDDEN_SHARE = 0.15  # of the item's regions


def evaluate_ratings(stylist: Stylist, ratings: Ratings, thorough: bool = True) -> Figures:
    """On the outfits that were put together by chance. The items' types are given."""
    items = dict(zip(ratings.items, read_items(stylist, [(*item, None) for item in ratings.items]), strict=True))
    outfits = [outfit for outfit in ratings.outfits if outfit.by_chance]
    results = {outfit: stylist.score(items[item] for item in outfit.items) for outfit in outfits}
    figures: Figures = {}
    for photos in sorted({outfit.photos for outfit in outfits}):
        rated, scores = np.array([(o.rating, results[o].score) for o in outfits if o.photos == photos]).T
        if rated.min() < 3 < rated.max():
            figures[f"ratings_auc {photos}"] = float(roc_auc_score(rated[rated != 3] > 3, scores[rated != 3]))
            figures[f"ratings_rank {photos}"] = float(spearmanr(rated, scores).statistic)
    bad = [outfit for outfit in outfits if outfit.rating <= 2]
    figures |= means(
        bad_passed=[results[outfit].score >= 70 for outfit in bad],
        good_passed=[results[outfit].score >= 70 for outfit in outfits if outfit.rating >= 4],
        worst_reason=[results[outfit].reasons[0].facet in outfit.faults for outfit in bad],
        weakest=[results[o].weakest == o.worst for o in outfits if o.worst is not None and len(o.items) > 2],
    )
    figures |= _traits(ratings, items)
    if thorough:
        shop = [outfit for outfit in outfits if outfit.photos == "shop"]
        figures |= means(
            steady_mirrored=_steady(stylist, outfits, items, mirrored, 3),
            steady_on_floor=_steady(stylist, shop, items, on_a_floor, 5),
        )
        figures |= _attention(stylist, random.Random(0).sample(outfits, min(_EXPLAINED, len(outfits))), items)
    return figures


def _traits(ratings: Ratings, items: dict[Source, Item]) -> Figures:
    def pairs(trait: str, sources: Sequence[Source]) -> list[tuple[object, object]]:
        return [
            (getattr(items[s].traits, trait), ratings.labels[s][trait]) for s in sources if trait in ratings.labels[s]
        ]

    everything = list(ratings.labels)
    folders = {item[0].parent for outfit in ratings.outfits if outfit.photos == "phone" for item in outfit.items}
    return means(
        colour_of_phone=[a == b for a, b in pairs("colour", [s for s in everything if s[0].parent in folders])],
        **{
            f"{trait}_right": [a == b for a, b in pairs(trait, everything)]
            for trait in ("colour", "pattern", "formality", "warmth")
        },
    )


def _steady(
    stylist: Stylist, outfits: Sequence[Rating], items: dict[Source, Item], change: Change, points: float
) -> list[bool]:
    """Whether the score stays within so many points when the photo of one item is changed."""

    def steady(number: int) -> bool:
        sources, rng = outfits[number].items, np.random.default_rng(number)
        path, type_ = chosen = sources[rng.integers(len(sources))]
        changed = stylist.item(change(Cutout(load_photo(path), items[chosen].mask_levels), rng), type_)
        before, after = (
            stylist.score([own, *(items[s] for s in sources if s != chosen)]).score for own in (items[chosen], changed)
        )
        return abs(after - before) <= points

    return list(in_parallel(steady, range(len(outfits)), "Changing photos"))


def _attention(stylist: Stylist, outfits: Sequence[Rating], items: dict[Source, Item]) -> Figures:
    """For each outfit's largest fault term: paint over regions of an item, encode it again, and see that term move."""

    def measured(number: int) -> tuple[float, ...]:
        sources, rng = outfits[number].items, np.random.default_rng(number)
        reason = next(r for r in stylist.score(items[s] for s in sources).reasons if r.facet in FAULTS)
        source, other = (sources[n] for n in rng.permutation(reason.pieces)[:2])
        item, others, photo = items[source], [items[other]], load_photo(source[0]).image
        why = stylist.explain(item, others, reason.facet)
        mask = np.asarray(Image.fromarray(item.mask).resize(why.regions.shape[::-1], Image.Resampling.BOX)).ravel()
        outlines = [np.corrcoef(own.regions.ravel(), mask)[0, 1] for own in (why, stylist.explain(item, others))]

        weights = stylist.scorer.forward(item)[1].regions[0, FAULTS.index(reason.facet)]
        ranked = [n for n in weights.argsort(descending=True).tolist() if item.features.coverage[n] > 0.3]
        count = max(1, round(_HIDDEN_SHARE * len(ranked)))
        hidden = ranked[:count], rng.permutation(ranked[count:])[:count].tolist()
        painted = (stylist.item(_painted(photo, item, regions), item.type, mask=item.mask) for regions in hidden)
        return *outlines, *(
            abs(stylist.explain(own, others, reason.facet).compatibility - why.compatibility) for own in painted
        )

    facets, matches, top, rest = zip(*in_parallel(measured, range(len(outfits)), "Hiding regions"), strict=True)
    return {
        "facet_map_is_outline": median(facets),
        "match_map_is_outline": median(matches),
        "hiding_ratio": fmean(top) / max(1e-9, fmean(rest)),
    }


def _painted(photo: Image.Image, item: Item, regions: list[int]) -> Image.Image:
    grid = np.zeros(len(item.features.regions), dtype=np.float32)
    grid[regions] = 1
    side = round(len(grid) ** 0.5)
    cover = item.features.frame.spread(grid.reshape(side, side), (photo.height, photo.width))
    return Image.composite(
        Image.new("RGB", photo.size, "grey"),
        photo,
        Image.fromarray(cover > np.median(cover[cover > 0]) / 2 if regions else cover > 1),
    )
