"""The public API. The page, the command line and the evaluation all go through it."""

import copy
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import batched
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from torch import Tensor

from fashion_demo.captions.model import CaptionModel
from fashion_demo.captions.writer import Caption, Writer
from fashion_demo.checkpoints import ModelSource
from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.features import Cutout
from fashion_demo.encoders.frames import Map
from fashion_demo.encoders.words import split_words
from fashion_demo.errors import InputError
from fashion_demo.items import Item, checked_corrections
from fashion_demo.limits import MAX_CANDIDATES, MAX_DESCRIPTION, MAX_PIECES, checked_text
from fashion_demo.outfits import rules
from fashion_demo.outfits.explanation import Explanation, explain
from fashion_demo.outfits.item_encoder import ItemEncoder
from fashion_demo.outfits.model import OutfitModel, load_outfit_model
from fashion_demo.outfits.scoring import Choice, OutfitScore, Scorer
from fashion_demo.paths import CHECKPOINTS, home
from fashion_demo.photos import Photo, PhotoSource, load_photo
from fashion_demo.segmenter.cutouts import given_cutout
from fashion_demo.segmenter.model import SegmenterModel
from fashion_demo.segmenter.retouching import retouch
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.styling import suggestions
from fashion_demo.styling.pool import Completion
from fashion_demo.styling.rack import Rack
from fashion_demo.styling.search import search
from fashion_demo.styling.suggestions import Swap
from fashion_demo.taxonomy import FACETS, TYPES, parse_type

_BATCH = 8
_ITEM_CACHE_BYTES, _CAPTION_CACHE_BYTES = 4e9, 5e8  # apart, so that captioning pushes no item out


class _Request(NamedTuple):
    """The arguments of `Stylist.item`."""

    photo: PhotoSource
    type: str | None = None
    description: str | None = None
    mask: ArrayLike | None = None
    traits: Mapping[str, str | int] | None = None


class Stylist:
    def __init__(
        self,
        outfit_model: OutfitModel,
        caption_model: CaptionModel,
        segmenter_model: SegmenterModel,
        cache: FeatureCache | None = None,
    ) -> None:
        self.outfit_model, self.caption_model, self.segmenter_model = outfit_model, caption_model, segmenter_model
        self.cache = cache or FeatureCache(home() / "cache" / "features", _ITEM_CACHE_BYTES)
        self.segmenter = Segmenter(segmenter_model, self.cache)
        self.item_encoder, self.scorer = ItemEncoder(outfit_model, self.cache), Scorer(outfit_model)
        self.writer = Writer(caption_model, cache or FeatureCache(home() / "cache" / "captions", _CAPTION_CACHE_BYTES))

    @classmethod
    def load(
        cls,
        fusion_model: ModelSource | None = None,
        caption_model: ModelSource | None = None,
        segmenter: ModelSource | None = None,
        cache: FeatureCache | None = None,
    ) -> Self:
        """Each model is a Hub repo id or a folder; None is the bundled one. Raises `ModelError`."""
        return cls(
            load_outfit_model(fusion_model),
            CaptionModel.load(CHECKPOINTS / "captions" if caption_model is None else caption_model),
            SegmenterModel.load(CHECKPOINTS / "segmenter" if segmenter is None else segmenter),
            cache,
        )

    def using(self, fusion_model: ModelSource | OutfitModel) -> Self:
        """A stylist with another outfit model. Where that has the same encoders, the two share their items."""
        model = fusion_model if isinstance(fusion_model, OutfitModel) else load_outfit_model(fusion_model)
        other = copy.copy(self)
        other.outfit_model, other.item_encoder, other.scorer = model, ItemEncoder(model, self.cache), Scorer(model)
        return other

    def shares_items(self, other: Stylist) -> bool:
        return other.item_encoder.keys == self.item_encoder.keys

    def warm_up(self) -> None:
        """Load the image encoders now, and not with the first new photo."""
        self.segmenter.encoder.warm_up()
        self.item_encoder.extractor.encoder.warm_up()

    def forget(self, photo_digest: str) -> None:
        """Drop all that was cached of a photo."""
        self.cache.drop(photo_digest)
        self.writer.extractor.cache.drop(photo_digest)

    def item(
        self,
        photo: PhotoSource,
        type: str | None = None,
        description: str | None = None,
        *,
        mask: ArrayLike | None = None,
        traits: Mapping[str, str | int] | None = None,
    ) -> Item:
        """The main item of a path or a PIL image, or the one of that type. `mask` and `traits` overrule the models."""
        return next(self.items([(photo, type, description, mask, traits)]))

    def items(self, pieces: Iterable[Sequence[Any]]) -> Iterator[Item]:
        """`item` for each (photo, type, description), which may go on with a mask and traits. Encoded in batches."""
        if not isinstance(pieces, Iterable):
            raise InputError("Give each piece as (photo, type, description).")
        for batch in batched(map(_request, pieces), _BATCH, strict=False):
            types = [parse_type(own.type) if own.type else None for own in batch]
            descriptions = [checked_text(own.description, MAX_DESCRIPTION, "description") for own in batch]
            corrections = [checked_corrections(own.traits) for own in batch]
            photos = [load_photo(own.photo) for own in batch]
            if len(unmasked := [photo for photo, own in zip(photos, batch, strict=True) if own.mask is None]) > 1:
                self.segmenter.encode_ahead(unmasked, self.segmenter.parts(unmasked))
            for photo, type_, own, *details in zip(photos, types, batch, descriptions, corrections, strict=True):
                yield self.item_encoder(*self._find(photo, type_, own.mask), *details)  # type: ignore[arg-type]

    def pieces(self, photo: PhotoSource) -> list[Item]:
        """Every item of a worn outfit or a flat-lay, the main one first."""
        found = self.segmenter.split(load_photo(photo))
        return [self.item_encoder(own.cutout, own.recognition.type, None, frozendict()) for own in found]

    def retouch(self, photo: PhotoSource, mask: ArrayLike, x: float, y: float) -> Map:
        """The mask with the part at this place added, or removed if it was in it."""
        if not all(isinstance(share, Real) and 0 <= share <= 1 for share in (x, y)):
            raise InputError("Give the place as fractions of the photo's width and height, from 0 to 1.")
        return retouch(self.segmenter, given_cutout(load_photo(photo), mask), x, y) / np.float32(255)

    def describe(self, item: Item) -> str:
        """A few words to show for an item, such as "navy striped shirt"."""
        return self._checked([item], 1, 1, "A description", "piece")[0].traits.name()

    def embed_texts(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text, in the space of the items' pooled vectors."""
        return self.item_encoder.extractor.encoder.texts(texts).float()

    def score(self, items: Iterable[Item]) -> OutfitScore:
        """How well two or more items go together, in any order."""
        return self.scorer.score(self._checked(items, 2, MAX_PIECES, "An outfit", "piece"))

    def fill_blank(self, items: Iterable[Item], candidates: Iterable[Item]) -> Choice:
        """Which candidate best completes the outfit."""
        return self.scorer.fill_blank(
            self._checked(items, 1, MAX_PIECES, "An outfit with a blank", "piece"),
            self._checked(candidates, 1, MAX_CANDIDATES, "A blank", "candidate"),
        )

    def explain(self, item: Item, others: Iterable[Item], facet: str | None = None) -> Explanation:
        """What the model attended to in `item` for a facet (by default the match), and which parts help or hurt."""
        (item,) = self._checked([item], 1, 1, "An explanation", "piece")
        if facet is not None and facet not in FACETS:
            raise InputError(f"“{facet}” is not a facet. Use one of: {', '.join(FACETS)}.")
        return explain(
            self.scorer, item, self._checked(others, 1, MAX_PIECES, "An explanation", "other piece"), facet or "match"
        )

    def rack(self, items: Iterable[Item] = ()) -> Rack[Any]:
        """A wardrobe to search again and again. Items given here have their index as their key."""
        rack: Rack[Any] = Rack(self.scorer)
        for index, item in enumerate(items if isinstance(items, Iterable) else [items]):
            rack.add(index, *self._checked([item], 1, 1, "A wardrobe", "piece"))
        return rack

    def swaps[Key: Hashable](
        self, items: Iterable[Item], index: int, wardrobe: Rack[Key] | Iterable[Item], count: int = 5
    ) -> list[Swap[Key]]:
        """The wardrobe's items that would raise the score most in place of `items[index]`."""
        outfit = [self.scorer.embed(item) for item in self._checked(items, 2, MAX_PIECES, "An outfit", "piece")]
        if not isinstance(index, Integral) or index not in range(len(outfit)):
            raise InputError(f"The outfit has {len(outfit)} pieces, so there is none at index {index}.")
        return suggestions.swaps(outfit, index, self._racked(wardrobe, count), count)

    def complete[Key: Hashable](
        self, items: Iterable[Item], wardrobe: Rack[Key] | Iterable[Item], count: int = 5
    ) -> list[Completion[Key]]:
        """Different whole outfits that keep `items`, which may be none, and add others from the wardrobe."""
        locked = [self.scorer.embed(item) for item in self._checked(items, 0, MAX_PIECES - 6, "A look", "locked piece")]
        if clashes := rules.clashes([TYPES[item.type] for item in locked], [item.digest for item in locked]):
            raise InputError(clashes[0])
        return suggestions.complete(locked, self._racked(wardrobe, count), count)

    def search[Key: Hashable](
        self, query: str | Item, wardrobe: Rack[Key] | Iterable[Item], count: int = 24, type: str | None = None
    ) -> list[Key]:
        """The wardrobe's items nearest to some words or to an item, nearest first."""
        types = [TYPES.index(parse_type(type))] if type else range(len(TYPES))
        if isinstance(query, Item):
            vector, words = self._checked([query], 1, 1, "A search", "piece")[0].features.pooled, split_words(None)
        elif text := checked_text(query, MAX_DESCRIPTION, "search"):
            vector, words = self.item_encoder.extractor.sentence(text), split_words(text)
        else:
            raise InputError("Say what to look for, such as “something red for the evening”.")
        return search(self._racked(wardrobe, count), types, vector, frozenset(words), count)

    def caption(
        self,
        photo: PhotoSource,
        baseline: bool = False,
        look: str | None = None,
        *,
        mask: ArrayLike | None = None,
        is_dress: bool = False,
    ) -> Caption:
        """A dress's captions, for its likeliest look or for `look`. `baseline` adds the caption without transfer."""
        loaded, look = load_photo(photo), self.writer.check_look(look)
        segmenter = self.segmenter.using(self.writer.extractor)
        found = segmenter.dress(loaded) if mask is None else segmenter.recognise(given_cutout(loaded, mask))
        if not is_dress and not found.recognition.may_be_dress:
            raise InputError(
                f"{loaded.name} seems to show {found.recognition.name}, not a dress. Captions are for dresses."
            )
        return self.writer.caption(found.cutout, baseline, look)

    def _find(self, photo: Photo, type_: str | None, mask: ArrayLike | None) -> tuple[Cutout, str]:
        if mask is not None:
            cutout = given_cutout(photo, mask)
            return cutout, type_ or self.segmenter.recognise(cutout).recognition.type
        (parts,) = self.segmenter.parts([photo])
        if type_:
            return self.segmenter.of_type(photo, parts, type_).cutout, type_
        found = self.segmenter.main(photo, parts)
        return found.cutout, found.recognition.type

    def _racked[Key: Hashable](self, wardrobe: Rack[Key] | Iterable[Item], count: int) -> Rack[Key]:
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"Ask for at least one result, not {count}.")
        if isinstance(wardrobe, Rack) and wardrobe.scorer is not self.scorer:
            raise InputError("This rack was made for another outfit model. Make it with this stylist.")
        return wardrobe if isinstance(wardrobe, Rack) else self.rack(wardrobe)

    def _checked(self, items: Iterable[Item], least: int, most: int, whole: str, part: str) -> list[Item]:
        listed = list(items) if isinstance(items, Iterable) else [items]
        if not all(isinstance(item, Item) for item in listed):
            raise InputError("Make each piece with stylist.item(photo) first.")
        if any(item.encoders != self.item_encoder.keys for item in listed):
            raise InputError("A piece was made for a model with another encoder. Make it with this stylist.")
        if len(listed) < least:
            raise InputError(f"{whole} needs at least {f'one {part}' if least == 1 else f'{least} {part}s'}.")
        if len(listed) > most:
            raise InputError(f"{whole} takes at most {most} {part}s, not {len(listed)}.")
        return listed


def _request(arguments: Any) -> _Request:
    if not isinstance(arguments, tuple | list) or not 1 <= len(arguments) <= len(_Request._fields):
        raise InputError("Give each piece as (photo, type, description).")
    return _Request(*arguments)
