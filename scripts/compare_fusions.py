"""The paper's comparison: its four fusions on the same data, by their match alone, as a table.

Run from the repository's root: python -m scripts.compare_fusions CATALOGUE...
"""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean, mode, pstdev
from typing import Annotated, Literal

import typer

from fashion_demo.outfits.fusions import PAPER_FUSIONS
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.stylist import Stylist
from fashion_demo.training.cards import write_card
from fashion_demo.training.outfits import match, paper
from fashion_demo.training.outfits.data import Split, read_splits
from fashion_demo.training.outfits.losses import MatchLoss
from fashion_demo.training.outfits.metrics import Metrics
from fashion_demo.training.outfits.train import OutfitTrainer
from fashion_demo.training.progress import training_cache


def main(
    catalogues: list[Path],
    seeds: int = 3,
    preset: Literal["default", "paper"] = "default",
    epochs: int | None = None,
    save: Annotated[Path | None, typer.Option(help="Keep each fusion's first seed in this folder.")] = None,
    credits: str = "",
) -> None:
    stylist = Stylist.load(cache=training_cache())
    bundled = stylist.outfit_model
    splits = {
        folder.resolve().name: read_splits(folder, lambda photo: stylist.item(photo).type) for folder in catalogues
    }
    train, valid = ([own[name] for own in splits.values()] for name in ("train", "valid"))
    trainer = OutfitTrainer(stylist.segmenter, bundled.config.encoder, train, valid)
    tests = {name: own["test"] for name, own in splits.items()}

    def measured(model: OutfitModel) -> dict[str, Metrics]:
        loss = MatchLoss(model.fusion, model.spaces)
        return {name: match.measure_match(model, loss, trainer.match_data(model, test)) for name, test in tests.items()}

    def on_siglip(fusion: str, seed: int) -> dict[str, Metrics]:
        results = measured(model := trainer.fresh(fusion, bundled, seed, epochs))
        if save and seed == 0:
            count, names = sum(len(split.outfits) for split in train), ", ".join(f"`{name}`" for name in splits)
            model.record.data = (
                f"Match: trained on {count:,} outfits from {names}. Its sense is the default model's. {credits}".strip()
            )
            model.record.results = {name: {"auc": own.auc, "fitb_of_match": own.fitb} for name, own in results.items()}
            model.save(folder := save / f"outfits-{fusion}")
            write_card(model, folder)
        return results

    def as_published(fusion: str, seed: int) -> dict[str, Metrics]:
        results = {}
        for name, own in splits.items():
            (published := paper.PaperTrainer(stylist.segmenter, bundled, own, fusion, None, seed)).train(
                paper.SCHEDULE.adjusted(seed, epochs)
            )
            results[name] = published.measure(own["test"])
        return results

    print("| Fusion | Data | AUC | FITB, % | FITB by the seeds' vote, % |\n|---|---|---|---|---|")
    run: Callable[[str, int], dict[str, Metrics]] = on_siglip
    if preset == "paper":
        run, tests = as_published, {name: paper.described(test) for name, test in tests.items()}
    else:
        _print("the default", [measured(bundled)], tests)
    for fusion in PAPER_FUSIONS:
        _print(fusion, [run(fusion, seed) for seed in range(seeds)], tests)


def _print(fusion: str, runs: list[dict[str, Metrics]], tests: dict[str, Split]) -> None:
    for name, test in tests.items():
        aucs, fitbs, picks = zip(*(run[name] for run in runs), strict=True)
        voted = fmean(
            mode(own) == blank.answer for own, blank in zip(zip(*picks, strict=True), test.blanks, strict=True)
        )
        figures = f"{fmean(aucs):.3f} ± {pstdev(aucs):.3f} | {100 * fmean(fitbs):.1f} ± {100 * pstdev(fitbs):.1f}"
        print(f"| {fusion} | {name} | {figures} | {100 * voted:.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
