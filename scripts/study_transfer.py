"""Attr2Style's question: does the attribute captioner's encoder help when style captions are scarce?

Run from the repository's root: python -m scripts.study_transfer STYLE_FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer

from fashion_demo.captions.model import build_network
from fashion_demo.stylist import Stylist
from fashion_demo.training.caption_data import part, read_style_dresses, vocabulary_of
from fashion_demo.training.caption_fitting import VIEWS, encode, fit_network
from fashion_demo.training.captions import STYLE_SCHEDULE
from fashion_demo.training.look_metrics import LookMarks, mark_looks
from fashion_demo.training.loop import resumable

SHARES = (0.1, 0.3, 1.0)


def main(
    styles: Path, seeds: int = 3, epochs: int = 6, share: list[float] | None = None, caption_model: str | None = None
) -> None:
    stylist = Stylist.load(caption_model=caption_model)
    model, (dresses, looks) = stylist.caption_model, read_style_dresses(styles)
    train, valid, test = (
        encode(stylist.caption_backbone, model.garment, part(dresses, split), views)
        for split, views in (("train", VIEWS), ("valid", ["plain"]), ("test", ["plain"]))
    )
    config = replace(model.config.styles, vocabulary=vocabulary_of(dresses, 2))

    def run(share: float, seed: int, transfer: bool) -> LookMarks:
        torch.manual_seed(seed)
        network = build_network(config, model.config.backbone)
        # A smaller share gets more passes, so that it is short of data and not of steps.
        schedule = replace(STYLE_SCHEDULE, seed=seed, epochs=round(epochs / share**0.4))
        with resumable(model.revision, dresses, share, schedule, transfer) as folder:
            taught = model.attributes.encoder if transfer else None
            fit_network(network, train, valid, schedule, folder / "study.pt", taught, share)
        with torch.no_grad():
            marks = mark_looks(network, map(test.inputs, torch.arange(len(test.dresses))[:, None]), test.dresses, looks)
        print(f"{share:.0%}, seed {seed}, transfer {transfer}: {marks}", file=sys.stderr)
        return marks

    print("| Style data | Model | Accuracy | Mean precision | Mean recall | BLEU-4 |\n|---|---|---|---|---|---|")
    for fraction in share or SHARES:
        for name in ("transfer", "baseline"):
            runs = [run(fraction, seed, name == "transfer") for seed in range(seeds)]
            table = np.array(
                [(m.accuracy, np.mean([*m.precision.values()]), np.mean([*m.recall.values()]), m.bleu) for m in runs]
            )
            cells = (
                f"{column.mean():.{digits}f} ± {column.std():.{digits}f}"
                for column, digits in zip(table.T, (3, 2, 2, 1), strict=True)
            )
            print(f"| {fraction:.0%} | {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
