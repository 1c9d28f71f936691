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
from fashion_demo.styling import departments, suggestions, suitability
from fashion_demo.styling.briefs import Brief
from fashion_demo.styling.capsules import MAX_LOOKS, Capsule, capsule
from fashion_demo.styling.pool import Completion
from fashion_demo.styling.rack import Rack
from fashion_demo.styling.reader import read_brief
from fashion_demo.styling.search import Ranking, SearchPage, rank
from fashion_demo.styling.shopping import Gap, gaps
from fashion_demo.styling.suggestions import Swap
from fashion_demo.taxonomy import FACETS, TYPES, parse_type

type Wardrobe[Key: Hashable] = Rack[Key] | Iterable[Item]
type Asked = Brief | str | None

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
        return np.divide(retouch(self.segmenter, given_cutout(load_photo(photo), mask), x, y), 255, dtype=np.float32)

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
            rack.add(index, self._checked([item], 1, 1, "A wardrobe", "piece")[0])
        return rack

    def brief(self, text: str) -> Brief:
        """How the model reads words such as "a wedding in Rome in June". Correct it with `dataclasses.replace`."""
        return read_brief(Brief(text).text)

    def lacks(self, wardrobe: Wardrobe[Any], brief: Asked = None, items: Iterable[Item] = ()) -> list[str]:
        """What the wardrobe would need to meet the brief around `items`, as sentences."""
        worn = {item.type for item in self._checked(items, 0, MAX_PIECES, "A look", "locked piece")}
        return suitability.lacks(self._racked(wardrobe), self._briefed(brief), worn)

    def swaps[Key: Hashable](
        self, items: Iterable[Item], index: int, wardrobe: Wardrobe[Key], count: int = 5, brief: Asked = None
    ) -> list[Swap[Key]]:
        """The wardrobe's items that suit the brief and would raise the score most in place of `items[index]`."""
        outfit, brief = self._checked(items, 2, MAX_PIECES, "An outfit", "piece"), self._briefed(brief)
        if not isinstance(index, Integral) or index not in range(len(outfit)):
            raise InputError(f"The outfit has {len(outfit)} pieces, so there is none at index {index}.")
        before = self.scorer.score(outfit).score if self.scorer.problems(outfit) else None
        (current,) = self.rack([outfit[index]]).groups().values()
        must_go = bool(suitability.fit(current, brief).misses.any())
        embeddings, rack = [self.scorer.embed(item) for item in outfit], self._racked(wardrobe)
        return suggestions.swaps(embeddings, index, rack, _counted(count), brief, before, must_go)

    def complete[Key: Hashable](
        self,
        items: Iterable[Item],
        wardrobe: Wardrobe[Key],
        count: int = 5,
        brief: Asked = None,
        seen: Iterable[Iterable[Key]] = (),
    ) -> list[Completion[Key]]:
        """Different whole outfits that keep `items`, which may be none. For more, give each `.added` as `seen`."""
        locked = [self.scorer.embed(item) for item in self._checked(items, 0, MAX_PIECES - 6, "A look", "locked piece")]
        if clashes := rules.clashes([TYPES[item.type] for item in locked], [item.digest for item in locked]):
            raise InputError(clashes[0])
        try:
            shown = [set(keys) for keys in seen]
        except TypeError:
            raise InputError("Give each look that was seen as the list of its added pieces.") from None
        return suggestions.complete(locked, self._racked(wardrobe), _counted(count), self._briefed(brief), shown)

    def capsule[Key: Hashable](self, wardrobe: Wardrobe[Key], looks: int = 5, brief: Asked = None) -> Capsule[Key]:
        """The fewest items that make so many good looks, each with different clothes."""
        if _counted(looks, "look") > MAX_LOOKS:
            raise InputError(f"A capsule has at most {MAX_LOOKS} looks, not {looks}.")
        return capsule(self._racked(wardrobe), looks, self._briefed(brief))

    def gaps[Offer: Hashable, Key: Hashable](
        self, wardrobe: Wardrobe[Key], catalogue: Wardrobe[Offer], count: int = 5, brief: Asked = None
    ) -> list[Gap[Offer, Key]]:
        """What to buy: the catalogue's items that unlock the most new looks with the wardrobe."""
        owned, offered = self._racked(wardrobe), self._racked(catalogue)
        unwanted = departments.of_another(
            owned, offered, *map(self.item_encoder.extractor.sentence, departments.PROMPTS)
        )
        return gaps(owned, offered, _counted(count), self._briefed(brief), unwanted)

    def search[Key: Hashable](
        self, query: str | Item, wardrobe: Wardrobe[Key], count: int = 24, type: str | None = None
    ) -> list[Key]:
        """The wardrobe's items nearest to words, an id, a file name or an item; none if nothing is near."""
        count, ranking = _counted(count), self._ranked(query, wardrobe, type)
        return ranking.keys[:count] if ranking.near else []

    def search_page[Key: Hashable](
        self, query: str | Item, wardrobe: Wardrobe[Key], page: int = 1, size: int = 24, type: str | None = None
    ) -> SearchPage[Key]:
        """One page of the items that are near the query."""
        if not isinstance(page, Integral) or page < 1:
            raise InputError(f"Pages are numbered from 1, so there is no page {page}.")
        return self._ranked(query, wardrobe, type).page(page, _counted(size))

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

    def _ranked[Key: Hashable](self, query: str | Item, wardrobe: Wardrobe[Key], type_: str | None) -> Ranking[Key]:
        text, type_ = None, parse_type(type_) if type_ else None
        if isinstance(query, Item):
            vector = self._checked([query], 1, 1, "A search", "piece")[0].features.pooled
        elif text := checked_text(query, MAX_DESCRIPTION, "search"):
            vector = self.item_encoder.extractor.sentence(text)
        else:
            raise InputError("Say what to look for, such as “something red for the evening”.")
        return rank(self._racked(wardrobe), vector, text, type_)

    def _briefed(self, brief: Asked) -> Brief:
        return brief if isinstance(brief, Brief) else self.brief("" if brief is None else brief)

    def _racked[Key: Hashable](self, wardrobe: Wardrobe[Key]) -> Rack[Key]:
        if not isinstance(wardrobe, Rack | Iterable):
            raise InputError("Give the wardrobe as a list of pieces, or as a rack.")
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


def _counted(count: int, what: str = "result") -> int:
    if not isinstance(count, Integral) or count < 1:
        raise InputError(f"Ask for at least one {what}, not {count}.")
    return count
