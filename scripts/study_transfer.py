"""Attr2Style's question: does learning attributes first help when style captions are scarce?

As in the paper, each captioner chooses its own look, and is told nothing by the probes.
Run from the repository's root: python -m scripts.study_transfer STYLE_FOLDER
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer

from fashion_demo.captions.captioners import CAPTIONERS
from fashion_demo.captions.vocabulary import sentence
from fashion_demo.captions.writer import write
from fashion_demo.stylist import Stylist
from fashion_demo.training.captions.data import part, read_style_dresses, vocabulary_of
from fashion_demo.training.captions.fitting import fit_captioner, transfer
from fashion_demo.training.captions.look_metrics import LookMetrics, measure_looks
from fashion_demo.training.captions.train import STYLE_SCHEDULE, EncodedDresses
from fashion_demo.training.features import encode
from fashion_demo.training.loop import resumable
from fashion_demo.training.progress import training_cache

SHARES = (0.1, 0.3, 1.0)


def main(
    styles: Path, seeds: int = 1, epochs: int = 10, share: list[float] | None = None, caption_model: str | None = None
) -> None:
    stylist = Stylist.load(caption_model=caption_model, cache=training_cache())
    model, (dresses, looks) = stylist.caption_model, read_style_dresses([styles])
    encoder, test = model.config.encoder, part(dresses, "test")
    encoded, inputs = (
        EncodedDresses(stylist.segmenter, encoder, dresses),
        encode(stylist.segmenter, encoder, [(d.image, "all-body") for d in test]),
    )
    train, valid = (replace(own, hints=torch.zeros_like(own.hints)) for own in encoded.captioned(model, dresses))
    config = replace(model.config.styles, vocabulary=vocabulary_of(dresses, 3), looks=0)

    def run(share: float, seed: int, transferred: bool) -> LookMetrics:
        torch.manual_seed(seed)
        captioner = CAPTIONERS[config.name](config, encoder)
        encoded.standardise(captioner)
        if transferred:
            transfer(model.attributes, captioner, decoder=True)
        # A smaller share gets more passes, so that it is short of data and not of steps.
        schedule = STYLE_SCHEDULE.adjusted(seed, round(epochs / share**0.5))
        with resumable(model.revision, dresses, share, schedule, transferred) as folder:
            fit_captioner(captioner, train, valid, looks, schedule, folder / "study.pt", share)
        drafts = (write(captioner, inputs.rows(slice(row, row + 1)), train.hints[:1])[0] for row in range(len(test)))
        return measure_looks(
            [sentence(draft.tokens) for draft in drafts], [str(dress.caption) for dress in test], looks
        )

    print("| Style data | Model | Look named right, % | BLEU-4 |\n|---|---|---|---|")
    for fraction in share or SHARES:
        for name in ("transfer", "baseline"):
            table = np.array(
                [
                    (100 * own.accuracy, own.bleu)
                    for own in (run(fraction, seed, name == "transfer") for seed in range(seeds))
                ]
            )
            cells = (f"{column.mean():.1f}" + f" ± {column.std():.1f}" * (seeds > 1) for column in table.T)
            print(f"| {fraction:.0%} | {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
