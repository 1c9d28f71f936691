"""Attr2Style's measures: a caption's look is read from its keywords and compared with the true one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sacrebleu
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix, precision_recall_fscore_support
from torch import Tensor
from tqdm.auto import tqdm

from fashion_demo.captions.captioner import write
from fashion_demo.captions.looks import NO_LOOK, look_of_caption
from fashion_demo.captions.network import Network
from fashion_demo.figures import Figures
from fashion_demo.training.caption_data import Dress, Looks

_BEAMS = 3


@dataclass(frozen=True)
class LookMarks:
    accuracy: float
    bleu: float
    precision: dict[str, float]
    recall: dict[str, float]
    confusion: list[list[int]]  # a row for each true look, in the order of `precision`


def mark_looks(
    network: Network, inputs: Iterable[tuple[Tensor, ...]], dresses: Sequence[Dress], looks: Looks
) -> LookMarks:
    """`inputs` gives the encoder's arguments for each dress in turn."""
    scenes = (network.encoder(*one) for one in tqdm(inputs, "Captioning", len(dresses), leave=False, disable=None))
    texts = [" ".join(write(network, scene, width=_BEAMS)[0].tokens) for scene in scenes]
    names = [*looks, NO_LOOK]
    true = [look_of_caption(dress.captions[0], looks) for dress in dresses]
    said = [look_of_caption(text, looks) for text in texts]
    precision, recall, _, _ = precision_recall_fscore_support(true, said, labels=names, zero_division=0)
    confusion = confusion_matrix(true, said, labels=names)
    return LookMarks(
        float(confusion.trace() / len(dresses)),
        sacrebleu.corpus_bleu(texts, [[dress.captions[0] for dress in dresses]], lowercase=True).score,
        dict(zip(names, precision.tolist(), strict=True)),
        dict(zip(names, recall.tolist(), strict=True)),
        confusion.tolist(),
    )


def look_figures(marks: Mapping[str, LookMarks]) -> Figures:
    return {f"{name}_{key}": getattr(mark, key) for key in ("accuracy", "bleu") for name, mark in marks.items()}


def plot_confusions(marks: Mapping[str, LookMarks], path: Path) -> None:
    figure = Figure(figsize=(5 * len(marks), 4.6), layout="constrained")
    for axes, (name, mark) in zip(figure.subplots(1, len(marks), squeeze=False)[0], marks.items(), strict=True):
        labels = [look.replace("$", r"\$") for look in mark.precision]  # or it would be read as mathematics
        display = ConfusionMatrixDisplay(np.array(mark.confusion), display_labels=labels)
        display.plot(ax=axes, cmap="Blues", colorbar=False, xticks_rotation=30)
        axes.set(title=f"{name.capitalize()}: accuracy {mark.accuracy:.2f}", xlabel="Look named", ylabel="True look")
    figure.savefig(path, dpi=110)
