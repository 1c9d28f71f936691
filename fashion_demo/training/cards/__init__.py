"""A checkpoint's model card, written from its config and its record."""

import dataclasses
from pathlib import Path

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from fashion_demo.checkpoints import CONFIG, FORMAT, Checkpoint
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures, shown

_TASKS = frozendict(outfit="feature-extraction", caption="image-to-text", segmenter="image-segmentation")


def record_results(model: Checkpoint, data: str, figures: Figures) -> None:
    """Add figures to the record and the card in the folder that the model was loaded from."""
    if figures and model.folder:
        if (model.folder / CONFIG).is_symlink():
            raise InputError("Figures can be recorded only in a model's own folder, not in the Hub's cache.")
        model.record.results[data] = model.record.results.get(data, {}) | figures
        # An older format is saved whole, since its config would no longer describe its weights.
        (model.save_config if model.format == FORMAT else model.save)(model.folder)
        write_card(model, model.folder)


def write_card(model: Checkpoint, folder: Path) -> None:
    task = _TASKS[model.kind]
    results = [
        EvalResult(task, data, data, name, round(float(value), 4), metric_name=label, dataset_split="test")
        for data, figures in model.record.results.items()
        for (name, value), (label, _) in zip(figures.items(), shown(figures), strict=True)
    ]
    metadata = ModelCardData(
        license="other",
        license_name="research-and-internal-evaluation",
        base_model=model.config.encoder.name,
        model_name=f"fashion-demo-{folder.resolve().name}",
        pipeline_tag=task,
        language="en",
        tags=["fashion", "fashion-demo"],
        eval_results=results or None,
    )
    ModelCard.from_template(
        metadata,
        str(Path(__file__).with_name("card.md")),
        kind=model.kind,
        tuned=model.config.encoder.architecture.startswith("resnet") and model.kind != "segmenter",
        config=dataclasses.asdict(model.config),
        data=model.record.data,
        results={data: shown(figures) for data, figures in model.record.results.items()},
    ).save(folder / "README.md")
