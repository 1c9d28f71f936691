"""Briefs that the reader is not trained on, and how well it reads them."""

import csv
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from fashion_demo.styling.briefs import Brief


def held_out(split: str) -> list[Brief]:
    """Whole briefs, model-written apart from the phrases, with their right readings."""
    with Path(__file__).with_name("held_out.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == split]
    return [
        Brief(
            row["text"],
            int(row["formality"] or 0) or None,
            int(row["warmth"] or 0) or None,
            tuple(row["colours"].split()),
            tuple(row["avoid"].split()),
        )
        for row in rows
    ]


def measure(read: Sequence[Brief], right: Sequence[Brief]) -> dict[str, float]:
    """Shares of the briefs. Reading a level where none is said, or none where one is, is wrong by any measure."""
    figures = {}
    for name in ("formality", "warmth"):
        levels = [(getattr(a, name), getattr(b, name)) for a, b in zip(read, right, strict=True)]
        figures[f"{name} exact"] = mean(a == b for a, b in levels)
        figures[f"{name} within one"] = mean(abs(a - b) <= 1 if a and b else a == b for a, b in levels)
    figures["colours exact"] = mean(
        (a.colours, a.avoid) == (b.colours, b.avoid) for a, b in zip(read, right, strict=True)
    )
    return {name: round(float(value), 3) for name, value in figures.items()}
