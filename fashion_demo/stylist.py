"""The public API. The page, the command line and the evaluation all go through it."""

from collections.abc import Iterable
from typing import Self

from fashion_demo.backbone.features import Backbone
from fashion_demo.backbone.words import split_words
from fashion_demo.captions import captioner
from fashion_demo.captions.captioner import Caption
from fashion_demo.captions.model import CaptionModel
from fashion_demo.catalog import parse_type
from fashion_demo.checkpoints import ModelSource
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.outfits.scoring import Choice, Explanation, OutfitScore, Scorer
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.photos import PhotoSource, load_photo

MAX_PIECES = 20
MAX_CANDIDATES = 200
MAX_DESCRIPTION = 100_000
_DRESS_THRESHOLD = 0.02  # low, because refusing a real dress is worse than captioning a long top


class Stylist:
    def __init__(self, outfit_model: OutfitModel, caption_model: CaptionModel) -> None:
        self.outfit_model = outfit_model
        self.caption_model = caption_model
        self.scorer = Scorer(outfit_model)
        self.backbone = Backbone(outfit_model.config.backbone)
        shared = caption_model.config.backbone == self.backbone.config
        self._caption_backbone = self.backbone if shared else Backbone(caption_model.config.backbone)

    @classmethod
    def load(cls, fusion_model: ModelSource | None = None, caption_model: ModelSource | None = None) -> Self:
        """Each model is a Hub repo id or a folder; None is the bundled one. Raises `ModelError`."""
        return cls(
            OutfitModel.load(CHECKPOINTS / "outfits" if fusion_model is None else fusion_model),
            CaptionModel.load(CHECKPOINTS / "captions" if caption_model is None else caption_model),
        )

    def item(self, photo: PhotoSource, type: str | None = None, description: str | None = None) -> Item:
        """A piece from a path or a PIL image. Its type is detected unless it is given."""
        if not isinstance(description, str | None):
            raise InputError(f"A description must be text, not {description!r}.")
        if description and len(description) > MAX_DESCRIPTION:
            raise InputError(f"The description is longer than {MAX_DESCRIPTION:,} characters.")
        given = parse_type(type) if type else None
        loaded = load_photo(photo)
        features = self.backbone.photo(loaded)
        words = split_words(description)
        return Item(
            name=loaded.name,
            type=given or self.outfit_model.recogniser.recognise(features.pooled).type,
            description=(description or "").strip() or None,
            photo=features,
            words=words,
            word_vectors=self.backbone.words(words),
            backbone=self.backbone.config,
        )

    def score(self, items: Iterable[Item]) -> OutfitScore:
        """How well two or more pieces go together, in any order."""
        return self.scorer.score(self._checked(items, 2, MAX_PIECES, "An outfit", "piece"))

    def fill_blank(self, items: Iterable[Item], candidates: Iterable[Item]) -> Choice:
        """Which candidate best completes the outfit."""
        return self.scorer.fill_blank(
            self._checked(items, 1, MAX_PIECES, "An outfit with a blank", "piece"),
            self._checked(candidates, 1, MAX_CANDIDATES, "A blank", "candidate"),
        )

    def explain(self, item: Item, others: Iterable[Item]) -> Explanation:
        """What the model attended to in `item`, and which parts raise or lower its match with `others`."""
        return self.scorer.explain(
            self._checked([item], 1, 1, "An explanation", "piece")[0],
            self._checked(others, 1, MAX_PIECES, "An explanation", "other piece"),
        )

    def caption(self, photo: PhotoSource, baseline: bool = False) -> Caption:
        """A dress's captions. With `baseline`, also the style caption of the model trained without transfer."""
        loaded = load_photo(photo)
        features = self.backbone.photo(loaded)
        sighting = self.outfit_model.recogniser.recognise(features.pooled)
        if sighting.dress < _DRESS_THRESHOLD:
            raise InputError(f"{loaded.name} seems to show {sighting.name}, not a dress. Captions are for dresses.")
        if self._caption_backbone is not self.backbone:
            features = self._caption_backbone.photo(loaded)
        return captioner.caption(self.caption_model, features, baseline)

    def _checked(self, items: Iterable[Item], least: int, most: int, whole: str, part: str) -> list[Item]:
        listed = list(items) if isinstance(items, Iterable) else [items]
        if not all(isinstance(item, Item) for item in listed):
            raise InputError("Make each piece with stylist.item(photo) first.")
        if any(item.backbone != self.backbone.config for item in listed):
            raise InputError("A piece was made for a model with another backbone. Make it with this stylist.")
        if len(listed) < least:
            raise InputError(f"{whole} needs at least {f'one {part}' if least == 1 else f'{least} {part}s'}.")
        if len(listed) > most:
            raise InputError(f"{whole} takes at most {most} {part}s, not {len(listed)}.")
        return listed
