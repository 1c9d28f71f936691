"""A simulated team that loves mixed prints casts 300 votes, and the models are adapted to them.

Run from the repository's root: python -m benchmarks.taste RATINGS
The votes are on the `valid` items of that folder. The outfits that this taste does not touch are its `test` ratings.
"""

import random
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import typer
from sklearn.metrics import roc_auc_score

from fashion_demo.items import Item
from fashion_demo.photos import load_photo
from fashion_demo.pilot.adaptation.learning import adapt
from fashion_demo.pilot.adaptation.outfits import PART
from fashion_demo.pilot.adaptation.saved import Adaptations
from fashion_demo.store.cases import Case
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem
from fashion_demo.store.votes import cast_vote
from fashion_demo.stylist import Stylist
from fashion_demo.training.features import Source
from fashion_demo.training.progress import training_cache
from fashion_demo.training.sense.data import Ratings, read_ratings

VOTES, MIXED, STYLISTS, SLIPS = 300, 120, 5, 0.05
GOOD_SCORE, LOVED_SCORE = 55, 70  # the least that the team accepts for a good outfit, and for mixed prints


def mixes_prints(ratings: Ratings, outfit: Sequence[Source]) -> bool:
    return sum(ratings.labels.get(item, {}).get("pattern", "plain") != "plain" for item in outfit) > 1


def mixed_outfits(ratings: Ratings, rng: random.Random, count: int) -> list[tuple[Source, ...]]:
    """Two all-over prints that suit the same occasion and weather."""
    prints = [item for item, labels in ratings.labels.items() if labels["pattern"] not in ("plain", "graphic")]
    wearable = ({"tops", "bottoms"}, {"tops", "outerwear"}, {"outerwear", "bottoms"}, {"outerwear", "all-body"})
    pairs = [
        (first, second)
        for first in prints
        for second in prints
        if first < second
        and {first[1], second[1]} in wearable
        and all(
            abs(int(ratings.labels[first][t]) - int(ratings.labels[second][t])) <= 1 for t in ("formality", "warmth")
        )
    ]
    return list(rng.sample(pairs, min(count, len(pairs))))


def main(folder: Path, seed: int = 0) -> None:
    rng, original = random.Random(seed), Stylist.load(cache=training_cache())
    voted, test = read_ratings([folder], "valid"), read_ratings([folder], "test")

    @cache
    def item(source: Source) -> Item:
        return original.item(*source)

    def score(stylist: Stylist, outfit: Sequence[Source]) -> float:
        return stylist.score(map(item, outfit)).score

    def untouched(ratings: Ratings) -> list[tuple[tuple[Source, ...], bool]]:
        return [
            (o.items, o.rating > 3)
            for o in ratings.outfits
            if o.by_chance and o.rating != 3 and not mixes_prints(ratings, o.items)
        ]

    opinions = [(outfit, True) for outfit in mixed_outfits(voted, rng, MIXED)]
    opinions += rng.sample(untouched(voted), VOTES - len(opinions))
    with tempfile.TemporaryDirectory() as scratch:
        store = Store(Path(scratch, "store.sqlite"))
        for outfit, liked in opinions:
            points, liked = score(original, outfit), liked != (rng.random() < SLIPS)
            stored = [StoredItem(str(own[0]), item(own).photo_digest, "", own[1], None) for own in outfit]
            case = Case("score", stored, [], "guided", original.outfit_model.revision)
            least = LOVED_SCORE if mixes_prints(voted, outfit) else GOOD_SCORE
            agree, owner = liked == (points >= least), f"stylist {rng.randrange(STYLISTS)}"
            direction = "higher" if liked else "lower"
            cast_vote(store, owner, case, {"score": points}, lambda own: load_photo(own.id), agree, direction=direction)
        adaptations, start = Adaptations(store, original), time.perf_counter()
        trials, saved = adapt(adaptations)
        (trial,) = (own for own in trials if own.part == PART)
        print(f"Adapting took {time.perf_counter() - start:.0f} s. {trial.verdict}\n")
        stylists = original, adaptations.stylist(saved) if saved else original

    def row(name: str, before: float, after: float) -> None:
        print(f"| {name} | {before:.3f} | {after:.3f} |", flush=True)

    print("| Measure | Before | After |\n|---|---|---|")
    for measure in trial.measures:
        row(measure.name, measure.before, measure.after)
    outfits, good = zip(*untouched(test), strict=True)
    row("AUC on untouched ratings", *(roc_auc_score(good, [score(own, o) for o in outfits]) for own in stylists))
    mixed = mixed_outfits(test, rng, MIXED)
    row("New mixed prints at 70+", *(sum(score(own, o) >= LOVED_SCORE for o in mixed) / len(mixed) for own in stylists))


if __name__ == "__main__":
    typer.run(main)
