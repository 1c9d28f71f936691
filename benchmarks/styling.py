"""How quick suggestions are and, given labelled items, how good.

Run from the repository's root: python -m benchmarks.styling [pieces.csv [SPLIT]]

The table has `image, type, colour, pattern, loudness, formality, warmth, split`, as the outfit model's labels do.
"""

import csv
import random
import sys
import timeit
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

from fashion_demo.catalog import read_catalog
from fashion_demo.items import Item
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.styling.briefs import Brief
from fashion_demo.styling.rack import Rack
from fashion_demo.stylist import Stylist
from fashion_demo.training.progress import training_cache
from scripts.train_briefs.held_out import held_out

type Labels = dict[str, str]

WARDROBES, WARDROBE_SIZE, BRIEFS_EACH = 20, 60, 10


def clashes(look: Sequence[Labels]) -> bool:
    """Formality or warmth three steps apart, two bold patterns, or two statement items."""
    spans = (max(levels) - min(levels) for levels in (_levels(look, "formality"), _levels(look, "warmth")))
    patterned = sum(item["pattern"] != "plain" and item["loudness"] != "0" for item in look)
    return max(spans) >= 3 or patterned > 1 or _levels(look, "loudness").count(2) > 1


def suits(look: Sequence[Labels], brief: Brief) -> bool:
    """Every item suits the brief, and there are shoes, and a coat from cool weather down."""
    types = {item["type"] for item in look}
    coated = "outerwear" in types or (brief.warmth or 0) < 4
    return coated and "shoes" in types and all(_item_suits(item, brief) for item in look)


def can_meet(wardrobe: Sequence[Labels], brief: Brief) -> bool:
    suiting = [item for item in wardrobe if _item_suits(item, brief)]
    types = {item["type"] for item in suiting}
    return suits(suiting, brief) and ("all-body" in types or {"tops", "bottoms"} <= types)


def _item_suits(item: Labels, brief: Brief) -> bool:
    formality, warmth = int(item["formality"]), int(item["warmth"])
    seasonal = abs(warmth - (brief.warmth or warmth)) <= 1 or (warmth == 3 and item["type"] != "outerwear")
    return abs(formality - (brief.formality or formality)) <= 1 and seasonal and item["colour"] not in brief.avoid


def _levels(look: Sequence[Labels], trait: str) -> list[int]:
    return [int(item[trait]) for item in look]


def quality(stylist: Stylist, rows: Sequence[Labels], items: Sequence[Item], split: str) -> dict[str, list[bool]]:
    """The reader gets each brief's words; the looks are judged by the brief's and the items' labels."""
    chance, tally = random.Random(0), defaultdict[str, list[bool]](list)
    briefs = [brief for brief in held_out(split) if brief.formality or brief.warmth]
    for _ in range(WARDROBES):
        chosen = chance.sample(range(len(rows)), WARDROBE_SIZE)
        rack, labels = stylist.rack(items[n] for n in chosen), [rows[n] for n in chosen]
        unbriefed = [[labels[key] for key in look.added] for look in stylist.complete([], rack)]
        tally["No clash: looks without a brief"] += [not clashes(look) for look in unbriefed]
        by_type = ([item for item in labels if item["type"] == type_] for type_ in ("tops", "bottoms", "shoes"))
        stocked = list(filter(None, by_type))
        tally["No clash: random looks"] += [not clashes(list(map(chance.choice, stocked))) for _ in range(50)]
        for brief in chance.sample(briefs, BRIEFS_EACH):
            possible, lacks = (
                can_meet(labels, brief),
                stylist.lacks(rack, replace(stylist.brief(brief.text), colours=())),
            )
            tally[f"Says what it lacks: briefs that can{'' if possible else 'not'} be met"].append(bool(lacks))
            tally["Suits: looks made without the brief"] += [suits(look, brief) for look in unbriefed if possible]
            made = stylist.complete([], rack, brief=brief.text), stylist.capsule(rack, brief=brief.text).looks
            for name, completions in zip(("looks", "capsules' looks"), made, strict=True):
                looks = [[labels[key] for key in look.added] for look in completions]
                tally[f"No clash: {name}"] += [not clashes(look) for look in looks]
                tally[f"Suits: {name}, all briefs"] += [suits(look, brief) for look in looks]
                tally[f"Suits: {name}, briefs that can be met"] += [suits(look, brief) for look in looks if possible]
    return tally


def speed(stylist: Stylist, items: Sequence[Item]) -> dict[str, float]:
    """Median seconds. The items are used again and again, each time as a new one."""
    entries = [entry for group in stylist.rack(items).groups().values() for entry in group.entries]
    random.Random(0).shuffle(entries)

    def racked(count: int, name: str) -> Rack[int]:
        rack: Rack[int] = stylist.rack()
        for n, entry in enumerate(islice(cycle(entries), count)):
            rack.put(replace(entry, key=n, embedding=entry.embedding._replace(digest=f"{name} {n}")))
        return rack

    small, large, brief = racked(200, "own"), racked(10_000, "offered"), stylist.brief("school run, cold and wet")
    outfit = [next(item for item in items if item.type == type_) for type_ in ("tops", "bottoms", "shoes")]
    jobs: dict[str, Callable[[], object]] = {
        "Five looks from 200": partial(stylist.complete, [], small),
        "Five looks from 200, with coats": partial(stylist.complete, [], small, brief=brief),
        "A capsule from 200": partial(stylist.capsule, small),
        "A capsule from 200, with coats": partial(stylist.capsule, small, brief=brief),
        "What to buy for 200 from 10,000": partial(stylist.gaps, small, large),
        "Five looks around a top from 10,000": partial(stylist.complete, outfit[:1], large),
        "Swaps for a top from 10,000": partial(stylist.swaps, outfit, 0, large),
        "Search 10,000": partial(stylist.search_page, "something red", large),
    }
    return {name: median(timeit.repeat(job, number=1, repeat=3)) for name, job in jobs.items()}


def main(table: str | None = None, split: str = "test") -> None:
    stylist = Stylist.load(cache=training_cache())
    if table:
        with Path(table).open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["split"] == split]
        items = list(stylist.items((Path(table).parent / row["image"], row["type"], None) for row in rows))
        for name, found in sorted(quality(stylist, rows, items, split).items()):
            print(f"{name:52} {mean(found or [0]):6.1%} of {len(found)}")
    else:
        listed = read_catalog(STARTER_WARDROBE).pieces.values()
        items = list(stylist.items((item.image, item.type, item.description) for item in listed))
    for name, seconds in speed(stylist, items).items():
        print(f"{name:52} {seconds:6.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
