"""`fashion-demo train`: from folders of data to a checkpoint with its card and measured results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fashion_demo.captions.looks import Looks
from fashion_demo.captions.model import CaptionModel
from fashion_demo.checkpoints import CONFIG, Checkpoint
from fashion_demo.encoders.config import DINOV2, SIGLIP, EncoderConfig
from fashion_demo.encoders.factory import ENCODERS, encoder_config
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures
from fashion_demo.outfits.fusions import FUSIONS, PAPER_FUSIONS
from fashion_demo.outfits.model import load_outfit_model
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.segmenter.model import SegmenterModel
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.stylist import Stylist
from fashion_demo.tables import find_table
from fashion_demo.training.captions import paper as paper_captions
from fashion_demo.training.captions.data import SPLITS, Dress, part, read_attribute_dresses, read_style_dresses
from fashion_demo.training.captions.evaluation import style_similarity
from fashion_demo.training.captions.train import adapt_captions, train_captions, train_styles
from fashion_demo.training.cards import write_card
from fashion_demo.training.evaluation import evaluate
from fashion_demo.training.loop import accelerator
from fashion_demo.training.outfits import paper as paper_outfits
from fashion_demo.training.outfits.data import Split, read_splits
from fashion_demo.training.outfits.evaluation import evaluate_outfits
from fashion_demo.training.outfits.train import OutfitTrainer
from fashion_demo.training.progress import training_cache
from fashion_demo.training.segmenter import train as segmenting
from fashion_demo.training.segmenter.data import read_examples
from fashion_demo.training.sense.data import Ratings, has_ratings, read_ratings

_ENOUGH = 300  # outfits or captions; with fewer, a model learns more from the bundled one than from scratch


@dataclass
class Recipe:
    data: Sequence[Path]  # the first says which model to train
    out: Path
    attributes: Path | None = None
    fusion: str | None = None
    paper: bool = False
    backbone: str | None = None
    epochs: int | None = None
    limit: int | None = None
    seed: int = 0
    credits: str = ""
    segmenter: str | None = None
    start: str | None = None  # the model to keep the rest of, in place of the bundled one

    def run(self) -> Checkpoint:
        if self.out.exists() and not (self.out / CONFIG).exists() and (self.out.is_file() or any(self.out.iterdir())):
            raise InputError(f"{self.out} holds other files. Give --out a new folder, or an earlier checkpoint's.")
        for table, train in (
            ("outfits.csv", self._outfits),
            ("dresses.csv", self._captions),
            ("ratings.jsonl", self._sense),
            ("photos.csv", self._segmenter),
        ):
            if find_table(self.data[0], table).exists():
                return train()
        raise InputError(f"{self.data[0]} has no outfits.csv, ratings.jsonl, dresses.csv or photos.csv to train on.")

    def _segmenter(self) -> Checkpoint:
        examples = [
            example
            for own in map(read_examples, self.data)
            for split in SPLITS
            for example in [e for e in own if e.split == split][: self.limit]
        ]
        about = f"Trained on the `train` photos of {_names(self.data)}."
        if self.start:
            model = segmenting.train_recogniser(SegmenterModel.load(self.start), examples)
            return self._finish(model, f"{about} Its decoder is kept from an earlier model.")
        encoder = encoder_config(self.backbone) if self.backbone else DINOV2
        schedule = segmenting.SCHEDULE.adjusted(self.seed, self.epochs)
        return self._finish(segmenting.train_segmenter(examples, encoder, schedule), about)

    def _outfits(self) -> Checkpoint:
        choices = PAPER_FUSIONS if self.paper else sorted(FUSIONS)
        if (fusion := self.fusion or ("stacked" if self.paper else "guided")) not in choices:
            raise InputError(f"“{fusion}” is not a fusion of this preset. Use one of: {', '.join(choices)}.")
        rated, catalogues = (
            [f for f in self.data if has_ratings(f)],
            {f: self._splits(f) for f in self.data if not has_ratings(f)},
        )
        train, valid = (
            [own["train"] for own in catalogues.values()],
            [own["valid"] for own in catalogues.values() if own["valid"].has_questions],
        )
        if not (count := sum(len(split.outfits) for split in train)):
            raise InputError(f"{self.data[0]} has no training outfit of two or more pieces.")
        adapting = (
            count < _ENOUGH and not (self.paper or self.backbone or rated) and fusion in ("guided", *PAPER_FUSIONS)
        )
        if not adapting and not valid:
            raise InputError(f"{self.data[0]} has too few outfits: its valid split needs four pieces of one type.")
        about = f"Match: trained on {count:,} outfits from {_names(list(catalogues))}."
        if self.paper:
            return self._paper_outfits(catalogues, fusion, about)

        ratings = _ratings(rated) if rated else None
        start = (
            None if ratings else load_outfit_model(self.start or (fusion if adapting and fusion != "guided" else None))
        )
        trainer = OutfitTrainer(
            self._cutter, start.config.encoder if adapting and start else self._encoder, train, valid, ratings
        )
        if ratings:
            about += f" {_about_sense(ratings[0], rated)}"
        elif start:
            taken = "It started from" if adapting else "Its sense is from"
            about += f" {taken} the bundled model, whose card says: {start.record.data}"
        model = (
            trainer.adapted(start, self.seed, self.epochs)
            if adapting and start
            else trainer.fresh(fusion, start, self.seed, self.epochs)
        )
        del trainer
        self._finish(model, about)
        if not accelerator().is_main_process:
            return model
        stylist = Stylist.load(
            self.out, segmenter=self.segmenter, cache=training_cache()
        )  # the weights as users will get them
        tests = {_name(folder): own["test"] for folder, own in catalogues.items() if own["test"].has_questions}
        return self._finish(
            stylist.outfit_model, about, {name: evaluate_outfits(stylist, test, False) for name, test in tests.items()}
        )

    def _sense(self) -> Checkpoint:
        rated, start = list(filter(has_ratings, self.data)), load_outfit_model(self.start)
        valid = [self._splits(folder)["valid"] for folder in self.data if folder not in rated]
        trainer = OutfitTrainer(self._cutter, start.config.sense_encoder, [], valid, ratings := _ratings(rated))
        model = trainer.with_new_sense(start, self.seed, self.epochs)
        return self._finish(model, f"{_about_sense(ratings[0], rated)} Its match is kept from an earlier model.")

    def _paper_outfits(self, catalogues: dict[Path, dict[str, Split]], fusion: str, about: str) -> Checkpoint:
        if len(self.data) > 1:
            raise InputError("The paper preset trains on one catalogue.")
        ((folder, splits),) = catalogues.items()
        trainer = paper_outfits.PaperTrainer(
            self._cutter, load_outfit_model(None), splits, fusion, self.backbone, self.seed
        )
        model = trainer.train(paper_outfits.SCHEDULE.adjusted(self.seed, self.epochs))
        metrics = splits["test"].has_questions and trainer.measure(splits["test"])
        results = {_name(folder): {"auc": metrics.auc, "fitb": metrics.fitb}} if metrics else {}
        return self._finish(model, f"{about} Its sense is the bundled model's.", results)

    def _captions(self) -> Checkpoint:
        styles, looks = read_style_dresses(self.data)
        styles = self._first(styles)
        if not (count := sum(bool(dress.caption) for dress in part(styles, "train"))):
            raise InputError(
                f"{self.data[0]} has no style captions. Give dresses.csv a caption column, and add a looks.csv."
            )
        about = f"Style captions: {count:,} dresses, and labels, from {_names(self.data)}."
        if self.attributes:
            return self._both_stages(self.attributes, styles, looks, about)
        if self.paper or self.backbone:
            raise InputError("Another backbone must learn attributes too. Give their folder with --attributes.")
        if count < _ENOUGH:
            return self._adapted_captions(styles, looks, about)
        start = CaptionModel.load(self.start or CHECKPOINTS / "captions")
        model = train_styles(self._cutter, start, styles, looks, self.seed, self.epochs)
        return self._measured(model, f"{about} The attribute captioner is kept from an earlier model.", self.data[:1])

    def _both_stages(self, folder: Path, styles: list[Dress], looks: Looks, about: str) -> Checkpoint:
        attributes = self._first(read_attribute_dresses(folder))
        about += f" Attribute captions: {len(part(attributes, 'train')):,} from {_names([folder])}."
        if self.paper:
            schedule, bundled = (
                paper_captions.SCHEDULE.adjusted(self.seed, self.epochs),
                CaptionModel.load(CHECKPOINTS / "captions"),
            )
            model = paper_captions.train_paper_captions(
                self._cutter, bundled, styles, looks, attributes, self.backbone, schedule
            )
        else:
            model = train_captions(self._cutter, self._encoder, styles, looks, attributes, self.seed, self.epochs)
        return self._measured(model, about, [self.data[0], folder])

    def _measured(self, model: CaptionModel, about: str, folders: Sequence[Path]) -> Checkpoint:
        self._finish(model, about)
        if not accelerator().is_main_process or self.limit:
            return model
        stylist = Stylist.load(caption_model=self.out, segmenter=self.segmenter, cache=training_cache())
        results = {_name(folder): evaluate(stylist, folder).caption_model for folder in folders}
        return self._finish(stylist.caption_model, about, results)

    def _adapted_captions(self, styles: list[Dress], looks: Looks, about: str) -> Checkpoint:
        before = Stylist.load(caption_model=self.start, segmenter=self.segmenter, cache=training_cache())
        model = adapt_captions(self._cutter, before.caption_model, styles, looks, self.seed, self.epochs)
        after = Stylist(before.outfit_model, model, before.segmenter_model, training_cache())
        held = [dress for dress in styles if dress.split != "train" and dress.caption]
        old, new = (style_similarity(stylist, held) for stylist in (before, after))
        if new <= old:
            raise InputError(
                f"The adapted model is no nearer to your {len(held)} held-back captions than the bundled one "
                f"(chrF {new:.1f} against {old:.1f}), so it was not saved. Give it more captions."
            )
        about += f" It started from the bundled model, whose card says: {before.caption_model.record.data}"
        return self._finish(model, about, {_name(self.data[0]): {"chrf_before": old, "chrf_after": new}})

    def _splits(self, folder: Path) -> dict[str, Split]:
        splits = read_splits(folder, lambda photo: self._bundled.item(photo).type)
        return {name: split.first(self.limit) if self.limit else split for name, split in splits.items()}

    def _first(self, dresses: list[Dress]) -> list[Dress]:
        return [dress for split in SPLITS for dress in part(dresses, split)[: self.limit]]

    def _finish(self, model: Checkpoint, about: str, results: dict[str, Figures] | None = None) -> Checkpoint:
        model.record.data, model.record.results = f"{about} {self.credits}".strip(), results or {}
        if accelerator().is_main_process:
            model.save(self.out)
            write_card(model, self.out)
        return model

    @cached_property
    def _bundled(self) -> Stylist:
        return Stylist.load(segmenter=self.segmenter, cache=training_cache())

    @cached_property
    def _cutter(self) -> Segmenter:
        return Segmenter(SegmenterModel.load(self.segmenter or CHECKPOINTS / "segmenter"), training_cache())

    @property
    def _encoder(self) -> EncoderConfig:
        config = encoder_config(self.backbone) if self.backbone else SIGLIP
        if ENCODERS[config.architecture].text_tower is None:
            raise InputError(f"{config.name} cannot read words. Use a SigLIP or a SigLIP 2.")
        return config


def _ratings(folders: Sequence[Path]) -> tuple[Ratings, Ratings]:
    train, valid = read_ratings(folders, "train"), read_ratings(folders, "valid")
    if not all(own.labels and own.outfits for own in (train, valid)):
        raise InputError("Ratings need labelled pieces and rated outfits in both the train and the valid split.")
    return train, valid


def _about_sense(train: Ratings, folders: Sequence[Path]) -> str:
    return (
        f"Sense: {len(train.outfits):,} rated outfits and {len(train.labels):,} labelled pieces from {_names(folders)}."
    )


def _name(folder: Path) -> str:
    return folder.resolve().name


def _names(folders: Sequence[Path]) -> str:
    return ", ".join(f"`{_name(folder)}`" for folder in folders)
