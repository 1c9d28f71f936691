"""`fashion-demo train`: from a folder of data to a checkpoint with its card and measured results."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.features import Backbone
from fashion_demo.captions.model import CaptionModel
from fashion_demo.checkpoints import CONFIG, Checkpoint
from fashion_demo.errors import InputError
from fashion_demo.figures import Figures
from fashion_demo.outfits.model import FUSIONS, PAPER_FUSIONS, OutfitModel
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.stylist import Stylist, load_outfit_model
from fashion_demo.tables import find_table
from fashion_demo.training import paper_captions, paper_outfits
from fashion_demo.training.caption_data import Dress, part, read_attribute_dresses, read_style_dresses
from fashion_demo.training.captions import GRID, train_captions
from fashion_demo.training.cards import write_card
from fashion_demo.training.evaluation import evaluate
from fashion_demo.training.look_metrics import look_figures
from fashion_demo.training.loop import accelerator
from fashion_demo.training.outfit_data import SPLITS, Split, read_splits
from fashion_demo.training.outfit_evaluation import evaluate_outfits
from fashion_demo.training.outfit_features import encode_split
from fashion_demo.training.outfits import adapt_outfits, train_outfits

_ENOUGH_OUTFITS = 300  # with fewer, a model learns more from the bundled one than from scratch


@dataclass
class Recipe:
    data: Path
    out: Path
    attributes: Path | None = None
    fusion: str | None = None
    paper: bool = False
    backbone: str | None = None
    epochs: int | None = None
    limit: int | None = None
    seed: int = 0
    credits: str = ""

    def run(self) -> Checkpoint:
        if self.out.exists() and not (self.out / CONFIG).exists() and (self.out.is_file() or any(self.out.iterdir())):
            raise InputError(f"{self.out} holds other files. Give --out a new folder, or an earlier checkpoint's.")
        if find_table(self.data, "outfits.csv").exists():
            return self._outfits()
        if find_table(self.data, "dresses.csv").exists():
            return self._captions()
        raise InputError(f"{self.data} has neither outfits.csv, for an outfit model, nor dresses.csv, for captions.")

    def _outfits(self) -> Checkpoint:
        choices = PAPER_FUSIONS if self.paper else FUSIONS
        if (fusion := self.fusion or ("stacked" if self.paper else "guided")) not in choices:
            raise InputError(f"“{fusion}” is not a fusion of this preset. Use one of: {', '.join(choices)}.")
        splits = read_splits(self.data, lambda photo: self._bundled.item(photo).type)
        splits = {name: split.first(self.limit) if self.limit else split for name, split in splits.items()}
        train, valid, test = (splits[name] for name in SPLITS)
        if not train.outfits:
            raise InputError(f"{self.data} has no training outfit of two or more pieces.")
        about = f"Trained on {len(train.outfits):,} outfits of {len(train.pieces):,} pieces from `{self._name}`."
        adapting = len(train.outfits) < _ENOUGH_OUTFITS and not self.paper and not self.backbone
        if not adapting and not valid.has_questions:
            raise InputError(f"{self.data} has too few outfits: its valid split needs four pieces of one type.")

        if self.paper:
            published = paper_outfits.train_paper_outfits(splits, fusion, self.backbone, self.seed, self.epochs)
            marks = test.has_questions and paper_outfits.mark_paper_outfits(published, test)
            return self._finish(published, about, {self._name: {"auc": marks.auc, "fitb": marks.fitb}} if marks else {})
        if adapting:
            start = load_outfit_model(None if fusion == "guided" else fusion)
            about = f"{about} It started from the bundled model, whose card says: {start.record.data}"
            backbone = Backbone(start.config.backbone)
            held = encode_split(backbone, valid) if valid.has_questions else None
            model = adapt_outfits(start, encode_split(backbone, train), held, self.seed, self.epochs)
        else:
            backbone = Backbone(self._config)
            encoded = encode_split(backbone, train), encode_split(backbone, valid)
            model = train_outfits(backbone, *encoded, fusion, self.seed, self.epochs)
        return self._measure_outfits(model, about, test)

    def _measure_outfits(self, model: OutfitModel, about: str, test: Split) -> Checkpoint:
        if not accelerator().is_main_process or not test.has_questions:
            return self._finish(model, about, {})
        self._finish(model, about, {})
        stylist = Stylist.load(self.out)  # the weights as users will get them
        return self._finish(stylist.outfit_model, about, {self._name: evaluate_outfits(stylist, test)})

    def _captions(self) -> Checkpoint:
        styles, looks = read_style_dresses(self.data)
        styles, attributes = (
            self._first(styles),
            self.attributes and self._first(read_attribute_dresses(self.attributes)),
        )
        about = f"Style captions: {len(part(styles, 'train')):,} dresses from `{self._name}`."
        if self.attributes and attributes:
            about += f" Attribute captions: {len(part(attributes, 'train')):,} from `{self.attributes.resolve().name}`."
        elif self.paper or self.backbone:
            raise InputError("Another backbone must learn attributes too. Give their folder with --attributes.")

        if self.paper and attributes:
            published = paper_captions.train_paper_captions(styles, attributes, self.backbone, self.seed, self.epochs)
            marks = paper_captions.mark_paper_captions(published, part(styles, "test"), looks)
            return self._finish(published, about, {self._name: look_figures(marks)})
        first = attributes or CaptionModel.load(CHECKPOINTS / "captions")
        if isinstance(first, CaptionModel):
            about += f" The first stage is the bundled model's, whose card says: {first.record.data}"
            config = first.config.backbone
        else:
            config = replace(self._config, grid=GRID)
        model = self._finish(train_captions(Backbone(config), styles, looks, first, self.seed, self.epochs), about, {})
        if not accelerator().is_main_process:
            return model
        stylist = Stylist.load(caption_model=self.out)
        folders = filter(None, (self.data, self.attributes))
        results = {folder.resolve().name: evaluate(stylist, folder).caption_model for folder in folders}
        return self._finish(stylist.caption_model, about, results)

    def _first(self, dresses: list[Dress]) -> list[Dress]:
        return [dress for split in SPLITS for dress in part(dresses, split)[: self.limit]]

    def _finish(self, model: Checkpoint, about: str, results: dict[str, Figures]) -> Checkpoint:
        model.record.data, model.record.results = f"{about} {self.credits}".strip(), results
        if accelerator().is_main_process:
            model.save(self.out)
            write_card(model, self.out)
        return model

    @property
    def _name(self) -> str:
        return self.data.resolve().name

    @cached_property
    def _bundled(self) -> Stylist:
        return Stylist.load()

    @property
    def _config(self) -> BackboneConfig:
        return BackboneConfig.named(self.backbone) if self.backbone else BackboneConfig()
