"""The public API. The page, the command line and the evaluation all go through it."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, Self

from fashion_demo.backbone.features import Backbone, PhotoFeatures
from fashion_demo.backbone.words import split_words
from fashion_demo.captions import captioner
from fashion_demo.captions.captioner import Caption
from fashion_demo.captions.model import CaptionModel
from fashion_demo.checkpoints import ModelSource
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.limits import MAX_CANDIDATES, MAX_DESCRIPTION, MAX_PIECES, checked_text
from fashion_demo.outfits import rules, suggestions
from fashion_demo.outfits.describer import describe
from fashion_demo.outfits.explanation import Explanation, explain
from fashion_demo.outfits.model import PAPER_FUSIONS, OutfitModel
from fashion_demo.outfits.rack import Key, Rack
from fashion_demo.outfits.scoring import Choice, OutfitScore, Scorer
from fashion_demo.outfits.search import search
from fashion_demo.outfits.suggestions import Completion, Swap
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.photos import Photo, PhotoSource, load_photo
from fashion_demo.taxonomy import TYPES, parse_type

_BATCH = 8


class Stylist:
    def __init__(self, outfit_model: OutfitModel, caption_model: CaptionModel) -> None:
        self.outfit_model = outfit_model
        self.caption_model = caption_model
        self.scorer = Scorer(outfit_model)
        self.backbone = Backbone(outfit_model.config.backbone)
        self.caption_backbone = self.backbone.sibling(caption_model.config.backbone)

    @classmethod
    def load(cls, fusion_model: ModelSource | None = None, caption_model: ModelSource | None = None) -> Self:
        """Each model is a Hub repo id or a folder; None is the bundled one. Raises `ModelError`."""
        captions = CaptionModel.load(CHECKPOINTS / "captions" if caption_model is None else caption_model)
        return cls(load_outfit_model(fusion_model), captions)

    def using(self, fusion_model: ModelSource | OutfitModel) -> Self:
        """A stylist with another outfit model. Where that has the same backbone, the two share it and their items."""
        model = fusion_model if isinstance(fusion_model, OutfitModel) else load_outfit_model(fusion_model)
        if model.config.backbone != self.backbone.config:
            return type(self)(model, self.caption_model)
        other = copy.copy(self)
        other.outfit_model, other.scorer = model, Scorer(model)
        return other

    def item(self, photo: PhotoSource, type: str | None = None, description: str | None = None) -> Item:
        """A piece from a path or a PIL image. Its type is detected unless it is given."""
        return next(self.items([(photo, type, description)]))

    def items(self, pieces: Iterable[tuple[PhotoSource, str | None, str | None]]) -> Iterator[Item]:
        """`item` for each (photo, type, description), encoded in batches."""
        remaining = iter(pieces)
        while batch := list(islice(remaining, _BATCH)):
            types = [parse_type(type_) if type_ else None for _, type_, _ in batch]
            descriptions = [checked_text(text, MAX_DESCRIPTION, "description") for _, _, text in batch]
            photos = [load_photo(photo) for photo, _, _ in batch]
            yield from map(self._item, photos, self.backbone.photos(photos), types, descriptions, strict=False)

    def describe(self, item: Item) -> str:
        """A few words for a piece that has no description, such as "navy striped shirt"."""
        return describe(self.backbone, self._checked([item], 1, 1, "A description", "piece")[0])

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
        (item,) = self._checked([item], 1, 1, "An explanation", "piece")
        return explain(self.scorer, item, self._checked(others, 1, MAX_PIECES, "An explanation", "other piece"))

    def rack(self, items: Iterable[Item] = ()) -> Rack[Any]:
        """A wardrobe to search again and again. Pieces given here have their index as their key."""
        rack: Rack[Any] = Rack(self.scorer)
        for index, item in enumerate(items):
            rack.add(index, *self._checked([item], 1, 1, "A wardrobe", "piece"))
        return rack

    def swaps(
        self, items: Iterable[Item], index: int, wardrobe: Rack[Key] | Iterable[Item], count: int = 5
    ) -> list[Swap[Key]]:
        """The wardrobe's pieces that would raise the score most in place of `items[index]`."""
        outfit = [self.scorer.place(item) for item in self._checked(items, 2, MAX_PIECES, "An outfit", "piece")]
        if index not in range(len(outfit)):
            raise InputError(f"The outfit has {len(outfit)} pieces, so there is none at index {index}.")
        return suggestions.swaps(outfit, index, self._racked(wardrobe, count), count)

    def complete(
        self, items: Iterable[Item], wardrobe: Rack[Key] | Iterable[Item], count: int = 5
    ) -> list[Completion[Key]]:
        """Different whole outfits that keep `items`, which may be none, and add pieces from the wardrobe."""
        locked = [self.scorer.place(item) for item in self._checked(items, 0, MAX_PIECES - 6, "A look", "locked piece")]
        if clashes := rules.clashes([TYPES[piece.type] for piece in locked], [piece.photo for piece in locked]):
            raise InputError(clashes[0])
        return suggestions.complete(locked, self._racked(wardrobe, count), count)

    def search(
        self, query: str | Item, wardrobe: Rack[Key] | Iterable[Item], count: int = 24, type: str | None = None
    ) -> list[Key]:
        """The wardrobe's pieces nearest to some words or to a piece, nearest first."""
        types = [TYPES.index(parse_type(type))] if type else range(len(TYPES))
        if isinstance(query, Item):
            vector, words = self._checked([query], 1, 1, "A search", "piece")[0].photo.pooled, split_words(None)
        elif text := checked_text(query, MAX_DESCRIPTION, "search"):
            vector, words = self.backbone.sentence(text), split_words(text)
        else:
            raise InputError("Say what to look for, such as “something red for the evening”.")
        return search(self._racked(wardrobe, count), types, vector, frozenset(words), count)

    def caption(self, photo: PhotoSource, baseline: bool = False) -> Caption:
        """A dress's captions. With `baseline`, also the style caption of the model trained without transfer."""
        loaded = load_photo(photo)
        (features,) = self.caption_backbone.photos([loaded])
        # One SigLIP gives nearly the same whole-photo vector at any grid, which saves a second pass.
        seen = features if self.caption_backbone.siglip is self.backbone.siglip else self.backbone.photos([loaded])[0]
        sighting = self.outfit_model.recognise(seen.pooled)
        if not sighting.may_be_dress:
            raise InputError(f"{loaded.name} seems to show {sighting.name}, not a dress. Captions are for dresses.")
        return captioner.caption(self.caption_model, features, baseline)

    def _item(self, photo: Photo, features: PhotoFeatures, type_: str | None, description: str | None) -> Item:
        words = split_words(description)
        type_ = type_ or self.outfit_model.recognise(features.pooled).type
        return Item(photo.name, type_, description, features, words, self.backbone.words(words), self.backbone.config)

    def _racked(self, wardrobe: Rack[Key] | Iterable[Item], count: int) -> Rack[Key]:
        if count < 1:
            raise InputError(f"Ask for at least one result, not {count}.")
        if isinstance(wardrobe, Rack) and wardrobe.scorer is not self.scorer:
            raise InputError("This rack was made for another outfit model. Make it with this stylist.")
        return wardrobe if isinstance(wardrobe, Rack) else self.rack(wardrobe)

    def _checked(self, items: Iterable[Item], least: int, most: int, whole: str, part: str) -> list[Item]:
        listed = list(items) if isinstance(items, Iterable) else [items]
        if not all(isinstance(item, Item) for item in listed):
            raise InputError("Make each piece with stylist.item(photo) first.")
        if any(item.backbone is not self.backbone.config and item.backbone != self.backbone.config for item in listed):
            raise InputError("A piece was made for a model with another backbone. Make it with this stylist.")
        if len(listed) < least:
            raise InputError(f"{whole} needs at least {f'one {part}' if least == 1 else f'{least} {part}s'}.")
        if len(listed) > most:
            raise InputError(f"{whole} takes at most {most} {part}s, not {len(listed)}.")
        return listed


def load_outfit_model(source: ModelSource | None) -> OutfitModel:
    """The bundled default, one of the paper's fusions by its name, a folder or a Hub repo id."""
    if source is None or source in PAPER_FUSIONS:
        source = CHECKPOINTS / ("outfits" if source is None else f"outfits-{source}")
    return OutfitModel.load(source)
