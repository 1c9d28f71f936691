"""Which measures a folder of data allows, by the tables and columns that it has."""

from dataclasses import dataclass, field
from pathlib import Path

from fashion_demo.catalog import read_catalog, read_split
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures
from fashion_demo.stylist import Stylist
from fashion_demo.tables import find_table, read_table
from fashion_demo.training import caption_evaluation as captions
from fashion_demo.training.caption_data import part, read_attribute_dresses, read_style_dresses
from fashion_demo.training.look_metrics import LookMarks
from fashion_demo.training.outfit_data import read_splits
from fashion_demo.training.outfit_evaluation import evaluate_outfits, type_accuracy


@dataclass
class Report:
    outfit_model: Figures = field(default_factory=dict)
    caption_model: Figures = field(default_factory=dict)
    looks: dict[str, LookMarks] = field(default_factory=dict)  # for "transfer" and "baseline"


def evaluate(stylist: Stylist, folder: Path, split: str = "test", thorough: bool = True) -> Report:
    if find_table(folder, "outfits.csv").exists():
        questions = read_splits(folder, lambda photo: stylist.item(photo).type)[split]
        if not questions.has_questions:
            raise InputError(f"{folder} has too few outfits: its {split} split needs four pieces of one type.")
        return Report(evaluate_outfits(stylist, questions, thorough))
    if find_table(folder, "dresses.csv").exists():
        return _evaluate_dresses(stylist, folder, split)
    pieces = [piece for piece in read_catalog(folder).pieces.values() if piece.type and piece.split in (None, split)]
    if not pieces:
        raise InputError(f"{folder} has nothing to measure: no outfits.csv, dresses.csv, or items.csv with types.")
    return Report(type_accuracy(stylist, pieces), captions.evaluate_refusals(stylist, pieces))


def _evaluate_dresses(stylist: Stylist, folder: Path, split: str) -> Report:
    rows = read_table(find_table(folder, "dresses.csv"), ["image"])
    if "occasion" in rows[0].cells or find_table(folder, "looks.csv").exists():
        dresses, looks = read_style_dresses(folder)
        return Report({}, *captions.evaluate_styles(stylist, part(dresses, split), looks))
    if "caption" in rows[0].cells:
        return Report({}, captions.evaluate_attributes(stylist, part(read_attribute_dresses(folder), split)))
    if not (rows := [row for row in rows if row.get("colour") and read_split(row) in (None, split)]):
        raise InputError(f"{folder} has no {split} dresses with a caption, an occasion or a colour.")
    return Report({}, captions.evaluate_colours(stylist, [r.file("image") for r in rows], [r["colour"] for r in rows]))
