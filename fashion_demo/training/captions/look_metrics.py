"""Attr2Style's measures: a caption's look is read from its keywords and compared with the true one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import sacrebleu
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay, confusion_matrix, precision_recall_fscore_support

from fashion_demo.captions.looks import NO_LOOK, Looks, look_of_caption
from fashion_demo.figures import Figures


@dataclass(frozen=True)
class LookMetrics:
    accuracy: float
    bleu: float
    precision: dict[str, float]
    recall: dict[str, float]
    confusion: list[list[int]]  # a row for each true look, in the order of `precision`


def measure_looks(texts: Sequence[str], references: Sequence[str], looks: Looks) -> LookMetrics:
    names = [*looks, NO_LOOK]
    true = [look_of_caption(text, looks) for text in references]
    said = [look_of_caption(text, looks) for text in texts]
    precision, recall, _, _ = precision_recall_fscore_support(true, said, labels=names, average=None, zero_division=0)
    confusion = confusion_matrix(true, said, labels=names)
    return LookMetrics(
        float(confusion.trace() / len(texts)),
        sacrebleu.corpus_bleu(texts, [references], lowercase=True).score,
        dict(zip(names, precision.tolist(), strict=True)),
        dict(zip(names, recall.tolist(), strict=True)),
        confusion.tolist(),
    )


def look_figures(metrics: Mapping[str, LookMetrics]) -> Figures:
    return {f"{name}_{key}": getattr(own, key) for key in ("accuracy", "bleu") for name, own in metrics.items()}


def plot_confusions(metrics: Mapping[str, LookMetrics], path: Path) -> None:
    figure = Figure(figsize=(5 * len(metrics), 4.6), layout="constrained")
    for axes, (name, own) in zip(figure.subplots(1, len(metrics), squeeze=False)[0], metrics.items(), strict=True):
        labels = [look.replace("$", r"\$") for look in own.precision]  # or it would be read as mathematics
        display = ConfusionMatrixDisplay(np.array(own.confusion), display_labels=labels)
        display.plot(ax=axes, cmap="Blues", colorbar=False, xticks_rotation=30)
        axes.set(title=f"{name.capitalize()}: accuracy {own.accuracy:.2f}", xlabel="Look named", ylabel="True look")
    figure.savefig(path, dpi=110)
