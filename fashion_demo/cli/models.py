"""Commands for the engineer who trains and measures models."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from fashion_demo.cli.options import CaptionModel, FusionModel, Json, Segmenter, show
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures, shown
lazy from fashion_demo.stylist import Stylist
lazy from fashion_demo.training import evaluation
lazy from fashion_demo.training.captions.look_metrics import plot_confusions
lazy from fashion_demo.training.cards import record_results
lazy from fashion_demo.training.loop import accelerator
lazy from fashion_demo.training.outfits.polyvore import import_polyvore
lazy from fashion_demo.training.progress import training_cache
lazy from fashion_demo.training.recipes import Recipe


def import_(
    source: Annotated[Path, Argument(help="Polyvore68K or Polyvore21K, unpacked as distributed.")],
    out: Annotated[Path, Argument(help="A new folder for the catalogue's tables.")],
    version: Annotated[Literal["disjoint", "nondisjoint"], Option(help="Of Polyvore68K.")] = "disjoint",
    as_json: Json = False,
) -> None:
    """Make a catalogue of a Polyvore data set, with its questions."""
    counts = import_polyvore(source, out, version)
    show(counts, (f"{count:9,}  {name}" for name, count in counts.items()), as_json)


def train(
    data: Annotated[
        list[Path], Argument(help="Folders. The first has outfits.csv, dresses.csv, or photos.csv for a segmenter.")
    ],
    out: Annotated[Path, Option(help="The folder for the checkpoint.")],
    attributes: Annotated[Path | None, Option(help="Captions: the first stage's dresses [default: keep ours].")] = None,
    fusion: Annotated[str | None, Option(help="guided, common-space, dot-product, stacked or co-attention.")] = None,
    preset: Annotated[Literal["default", "paper"], Option(help="paper: the published settings.")] = "default",
    backbone: Annotated[str | None, Option(help="Another SigLIP or SigLIP 2; a ResNet for the paper preset.")] = None,
    epochs: Annotated[int | None, Option(min=1)] = None,
    limit: Annotated[int | None, Option(min=1, help="Use only so many outfits or dresses of each split.")] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    credits: Annotated[str, Option(help="Whose data this is, for the model card.")] = "",
    start: Annotated[str | None, Option(help="The model to adapt or keep parts of [default: the bundled one].")] = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Train an outfit model, a caption model or a segmenter. Run it again after a kill, and it goes on where it was."""
    model = Recipe(
        data, out, attributes, fusion, preset == "paper", backbone, epochs, limit, seed, credits, segmenter, start
    ).run()
    if accelerator().is_main_process:
        show(model.record.results, [*_lines(model.record.results), f"Saved to {out}"], as_json)
    accelerator().end_training()


def evaluate(
    folders: Annotated[list[Path], Argument(help="Catalogues, or folders of ratings, dresses or masks.")],
    split: Annotated[Literal["valid", "test"], Option()] = "test",
    quick: Annotated[bool, Option("--quick", help="Skip the measures that encode photos again.")] = False,
    plot: Annotated[Path | None, Option(help="Save the looks' confusion matrices as this PNG.")] = None,
    record: Annotated[bool, Option("--record", help="Write the figures into the models' folders and cards.")] = False,
    fusion_model: FusionModel = None,
    caption_model: CaptionModel = None,
    segmenter: Segmenter = None,
    as_json: Json = False,
) -> None:
    """Measure the models on whatever each folder's tables allow."""
    if record and split != "test":
        raise InputError("Cards report the test split. Leave out --record or --split.")
    stylist = Stylist.load(fusion_model, caption_model, segmenter, training_cache())
    results: dict[str, dict[str, Any]] = {}
    lines = []
    for folder in folders:
        name, report = folder.resolve().name, evaluation.evaluate(stylist, folder, split, not quick)
        results[name] = report.outfit_model | report.caption_model | report.segmenter_model
        lines += _lines({name: results[name]})
        for model, metrics in report.looks.items():
            results[name][model] = asdict(metrics)
            for look, row in zip(metrics.precision, metrics.confusion, strict=True):
                rates = f"precision {metrics.precision[look]:.2f}, recall {metrics.recall[look]:.2f}"
                lines.append(f"  {model}, {look}: {rates}, named as {row}")
        if plot and report.looks:
            plot_confusions(report.looks, plot)
        for model, figures in report.by_model.items() if record else ():
            record_results(getattr(stylist, model), name, figures)
    show(results, lines, as_json)


def _lines(results: dict[str, Figures]) -> list[str]:
    return [line for name, figures in results.items() for line in (name, *(f"{v:>8}  {k}" for k, v in shown(figures)))]
