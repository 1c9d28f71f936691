"""What the ratings, the match, the cut-outs and the words each add to the score, on `valid`.

Each is taken from the shipped model in turn, with no training again.
Run from the repository's root: python -m scripts.study_parts RATINGS CATALOGUE
"""

import copy
from pathlib import Path

import numpy as np
import typer
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from fashion_demo.stylist import Stylist
from fashion_demo.training.outfits.data import read_splits
from fashion_demo.training.outfits.evaluation import measure_items, read_items
from fashion_demo.training.progress import training_cache
from fashion_demo.training.sense.data import read_ratings


def main(rated: Path, catalogue: Path) -> None:
    whole = Stylist.load(cache=training_cache())
    ratings, split = (
        read_ratings([rated], "valid"),
        read_splits(catalogue, lambda photo: whole.item(photo).type)["valid"],
    )
    outfits = [outfit for outfit in ratings.outfits if outfit.by_chance and outfit.photos == "phone"]
    sources, truths = list({source for own in outfits for source in own.items}), np.array([o.rating for o in outfits])

    def report(name: str, stylist: Stylist, mask: list[list[int]] | None = None, words: bool = True) -> None:
        own = dict(zip(sources, read_items(stylist, [(*source, None, mask) for source in sources]), strict=True))
        scores = np.array([stylist.score(own[source] for source in outfit.items).score for outfit in outfits])
        items = read_items(stylist, [(i.image, i.type, i.description if words else None, mask) for i in split.items])
        filled = measure_items(stylist, split, items).fitb
        auc, rank = roc_auc_score(truths[truths != 3] > 3, scores[truths != 3]), spearmanr(truths, scores).statistic
        print(f"| {name} | {auc:.3f} | {rank:.2f} | {filled:.0%} |", flush=True)

    no_ratings, no_match = copy.deepcopy(whole.outfit_model), copy.deepcopy(whole.outfit_model)
    no_ratings.sense.judge.output_bias.fill_(-1e3)  # it then sees no fault
    no_match.sense.judge.scale[2] = 0
    print("| The score | Phone ratings: AUC | Rank correlation | Blanks |\n|---|---|---|---|")
    report("As shipped", whole)
    report("Without the ratings", whole.using(no_ratings))
    report("Without the match", whole.using(no_match))
    report("Without words", whole, words=False)
    report("Without cut-outs", whole, mask=[[1]])


if __name__ == "__main__":
    typer.run(main)
