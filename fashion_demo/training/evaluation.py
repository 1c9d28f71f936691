"""Which measures a folder of data allows, by the tables and columns that it has."""

from dataclasses import dataclass, field
from pathlib import Path

from fashion_demo.catalog import read_catalog
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures
from fashion_demo.stylist import Stylist
from fashion_demo.tables import find_table, read_table
from fashion_demo.training.captions import evaluation as captions
from fashion_demo.training.captions.data import part, read_attribute_dresses, read_style_dresses
from fashion_demo.training.captions.look_metrics import LookMetrics
from fashion_demo.training.outfits.data import read_splits
from fashion_demo.training.outfits.evaluation import evaluate_outfits
from fashion_demo.training.segmenter.data import Example, read_examples
from fashion_demo.training.segmenter.evaluation import evaluate_single, evaluate_worn
from fashion_demo.training.sense.data import has_ratings, read_ratings
from fashion_demo.training.sense.evaluation import evaluate_ratings


@dataclass
class Report:
    """Figures for each of a stylist's models."""

    outfit_model: Figures = field(default_factory=dict)
    caption_model: Figures = field(default_factory=dict)
    segmenter_model: Figures = field(default_factory=dict)
    looks: dict[str, LookMetrics] = field(default_factory=dict)  # for "transfer" and "baseline"

    @property
    def by_model(self) -> dict[str, Figures]:
        return {name: figures for name, figures in vars(self).items() if name != "looks"}


def evaluate(stylist: Stylist, folder: Path, split: str = "test", thorough: bool = True) -> Report:
    if has_ratings(folder):
        return Report(evaluate_ratings(stylist, read_ratings([folder], split), thorough))
    if find_table(folder, "dresses.csv").exists():
        return _evaluate_dresses(stylist, folder, split)
    if find_table(folder, "photos.csv").exists():
        return Report(segmenter_model=evaluate_worn(stylist, [e for e in read_examples(folder) if e.split == split]))
    if find_table(folder, "outfits.csv").exists():
        questions = read_splits(folder, lambda photo: stylist.item(photo).type)[split]
        if not questions.has_questions:
            raise InputError(f"{folder} has too few outfits: its {split} split needs four pieces of one type.")
        examples = [Example(item.image, split, None, item.type) for item in questions.items]
        outfits = evaluate_outfits(stylist, questions, thorough)
        return Report(outfits, segmenter_model=evaluate_single(stylist, examples) if thorough else {})
    items = [item for item in read_catalog(folder).pieces.values() if item.type and item.split in (None, split)]
    if not items:
        raise InputError(
            f"{folder} has nothing to measure: no outfits, ratings, dresses, masks, or items.csv with types."
        )
    images = {item.image for item in items}
    examples = [example for example in read_examples(folder) if example.image in images]
    return Report({}, captions.evaluate_refusals(stylist, items), evaluate_single(stylist, examples, thorough))


def _evaluate_dresses(stylist: Stylist, folder: Path, split: str) -> Report:
    captioned = "caption" in read_table(find_table(folder, "dresses.csv"), ["image"])[0].cells
    if captioned and not find_table(folder, "looks.csv").exists():
        return Report({}, captions.evaluate_attributes(stylist, part(read_attribute_dresses(folder), split)))
    dresses, looks = read_style_dresses([folder])
    if not (
        dresses := [dress for dress in part(dresses, split) if dress.caption or dress.labels or "colour" in dress.cells]
    ):
        raise InputError(f"{folder} has no {split} dresses with a caption, an occasion or a colour.")
    if not captioned:
        return Report({}, captions.evaluate_labels(stylist, dresses))
    figures, metrics = captions.evaluate_styles(stylist, dresses, looks)
    return Report({}, figures, looks=metrics)
