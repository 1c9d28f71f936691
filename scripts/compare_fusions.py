"""The paper's comparison: its four fusions, with several seeds each, as a table and a plot.

Run from the repository's root: python -m scripts.compare_fusions CATALOGUE
"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import torch
import typer
from matplotlib.figure import Figure

from fashion_demo.outfits.model import PAPER_FUSIONS
from fashion_demo.stylist import Stylist
from fashion_demo.training import outfits, paper_outfits
from fashion_demo.training.cards import write_card
from fashion_demo.training.outfit_data import SPLITS, Split, read_splits
from fashion_demo.training.outfit_features import encode_split
from fashion_demo.training.outfit_losses import OutfitLoss
from fashion_demo.training.outfit_metrics import Exam, Marks

Results = dict[str, list[Marks]]


def main(
    catalogue: Path,
    seeds: int = 3,
    preset: Literal["default", "paper"] = "default",
    epochs: int | None = None,
    plot: Path = Path("fusions.png"),
    save: Annotated[Path | None, typer.Option(help="Keep each fusion's first seed in this folder.")] = None,
    credits: str = "",
) -> None:
    stylist = Stylist.load()
    splits = read_splits(catalogue, lambda photo: stylist.item(photo).type)
    if preset == "paper":
        results, test = _as_published(splits, seeds, epochs), paper_outfits.described(splits["test"])
    else:
        about = f"Trained on {len(splits['train'].outfits):,} outfits from `{catalogue.name}`. {credits}".strip()
        results = _on_siglip(stylist, splits, seeds, epochs, save, catalogue.name, about)
        test = splits["test"]
    print("| Fusion | AUC | FITB, % | FITB by the seeds' vote, % |\n|---|---|---|---|")
    for fusion, runs in results.items():
        auc, fitb = np.array([(run.auc, 100 * run.fitb) for run in runs]).T
        voted = torch.stack([run.picks for run in runs]).mode(dim=0).values == Exam(test).answers
        figures = f"{auc.mean():.3f} ± {auc.std():.3f} | {fitb.mean():.1f} ± {fitb.std():.1f}"
        print(f"| {fusion} | {figures} | {100 * voted.float().mean():.1f} |")
    _plot(results, plot)


def _as_published(splits: dict[str, Split], seeds: int, epochs: int | None) -> Results:
    def run(fusion: str, seed: int) -> Marks:
        model = paper_outfits.train_paper_outfits(splits, fusion, None, seed, epochs)
        return paper_outfits.mark_paper_outfits(model, splits["test"])

    return {fusion: [run(fusion, seed) for seed in range(seeds)] for fusion in PAPER_FUSIONS}


def _on_siglip(
    stylist: Stylist, splits: dict[str, Split], seeds: int, epochs: int | None, save: Path | None, name: str, about: str
) -> Results:
    backbone = stylist.backbone
    train, valid = (encode_split(backbone, splits[split]) for split in SPLITS[:2])
    test = encode_split(backbone, splits["test"], ["plain"])
    test.find_garments(stylist.outfit_model.garment)

    def run(fusion: str, seed: int) -> Marks:
        model = outfits.train_outfits(backbone, train, valid, fusion, seed, epochs, stylist.outfit_model)
        placed = outfits.place(OutfitLoss(model.fusion, model.spaces), test)
        marks = outfits.mark(Exam(test.split), model.calibration, placed, test.types)
        print(f"{fusion}, seed {seed}: AUC {marks.auc:.3f}, FITB {marks.fitb:.3f}", file=sys.stderr)
        if save and seed == 0:
            model.record.data, model.record.results = about, {name: {"auc": marks.auc, "fitb": marks.fitb}}
            model.save(folder := save / f"outfits-{fusion}")
            write_card(model, folder)
        return marks

    return {fusion: [run(fusion, seed) for seed in range(seeds)] for fusion in PAPER_FUSIONS}


def _plot(results: Results, path: Path) -> None:
    figure = Figure(figsize=(8, 2.4), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), ("auc", "fitb"), strict=True):
        for fusion, runs in reversed(results.items()):
            values = [getattr(run, measure) for run in runs]
            axes.plot(values, [fusion] * len(runs), "o", color="#7a2e3a", alpha=0.55)
        axes.set(xlabel=f"{measure.upper()} on test, a dot a seed")
        axes.margins(0.15)
        axes.grid(axis="y", alpha=0.3)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    typer.run(main)
