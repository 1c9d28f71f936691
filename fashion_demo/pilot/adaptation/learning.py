"""From the store's feedback to an adapted stylist."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import suppress

import torch

from fashion_demo.catalog import read_catalog
from fashion_demo.encoders.features import FeatureExtractor
from fashion_demo.errors import InputError
from fashion_demo.items import Item
from fashion_demo.paths import STARTER_WARDROBE
from fashion_demo.pilot.adaptation.captions import Example, adapt_captioner
from fashion_demo.pilot.adaptation.outfits import Encode, adapt_judge
from fashion_demo.pilot.adaptation.saved import Adaptations
from fashion_demo.pilot.adaptation.traits import adapt_reader
from fashion_demo.pilot.adaptation.trials import Trial
from fashion_demo.pilot.adaptation.wishes import Wish, wish_of
from fashion_demo.pilot.verdicts import CaptionVerdict, approved_captions, item_key, latest
from fashion_demo.segmenter.cutouts import given_cutout
from fashion_demo.store.database import Store
from fashion_demo.store.items import StoredItem, encode, open_mask, open_photo
from fashion_demo.store.votes import list_votes
from fashion_demo.store.wardrobes import corrected_items
from fashion_demo.stylist import Stylist

_MOST_VOTES, _MOST_CAPTIONS, _MOST_CORRECTED = 3000, 1000, 1000  # the newest, which bounds the time and the memory


@torch.no_grad()
def adapt(adaptations: Adaptations) -> tuple[list[Trial], str | None]:
    """How each part did, and the id of the adaptation that was saved, if any part is better than the one in use."""
    store, original, in_use = adaptations.store, adaptations.original, adaptations.in_use()
    votes, encoded = latest(list_votes(store))[-_MOST_VOTES:], _encoder(store, original)
    wishes = list(_readable(list(filter(None, map(wish_of, votes))), encoded))
    outfit_model, caption_model = copy.deepcopy(in_use.outfit_model), in_use.caption_model
    good_outfits = _starter_outfits(original)
    # The judge comes second, because it is fitted to what the reader says.
    trials = [
        adapt_reader(outfit_model, original.outfit_model, _trait_examples(store, wishes, encoded, good_outfits)),
        adapt_judge(outfit_model, original.outfit_model, in_use.outfit_model, wishes, encoded, good_outfits),
    ]
    for part in ("style_caption", "attribute_caption"):
        verdicts = approved_captions(votes, part)
        examples = [] if original.caption_model.transfer.tuned else list(_caption_examples(store, original, verdicts))
        trial, caption_model = adapt_captioner(part, original.caption_model, caption_model, examples)
        trials.append(trial)
    better = any(trial.better for trial in trials)
    return trials, adaptations.add(outfit_model, caption_model, trials) if better else None


def _encoder(store: Store, stylist: Stylist) -> Encode:
    known: dict[tuple[str, ...], Item] = {}

    def encoded(owner: str, item: StoredItem) -> Item:
        if item.content not in known:
            known[item.content] = encode(stylist, store, owner, item)
        return known[item.content]

    return encoded


def _readable(wishes: Sequence[Wish], encoded: Encode) -> Iterator[Wish]:
    """A visitor may delete her data meanwhile."""
    for wish in wishes:
        with suppress(InputError):
            for item in (item for outfit in (*wish.outfits, *wish.rivals) for item in outfit):
                encoded(wish.owner, item)
            yield wish


def _trait_examples(
    store: Store, wishes: Sequence[Wish], encoded: Encode, good_outfits: Sequence[Sequence[Item]]
) -> list[Item]:
    """Each cut-out once. A wardrobe holds her last word on it, so it overrules a vote's copy."""
    items = [item for outfit in good_outfits for item in outfit]
    items += [encoded(wish.owner, item) for wish in wishes for item in wish.outfits[0]]
    for owner, item in reversed(corrected_items(store, _MOST_CORRECTED)):
        with suppress(InputError):
            items.append(encoded(owner, item))
    return list({item.digest: item for item in items}.values())


def _caption_examples(store: Store, stylist: Stylist, verdicts: Sequence[CaptionVerdict]) -> Iterator[Example]:
    labeller = stylist.writer.extractor
    segmenter = stylist.segmenter.using(labeller)
    extractor = FeatureExtractor(stylist.caption_model.config.encoder, labeller.cache)
    for owner, dress, text, _ in verdicts[-_MOST_CAPTIONS:]:
        with suppress(InputError):
            photo, mask = open_photo(store, owner, dress), open_mask(store, owner, dress)
            cutout = segmenter.dress(photo).cutout if mask is None else given_cutout(photo, mask)
            yield Example(item_key(dress), extractor([cutout])[0], labeller([cutout])[0], text)


def _starter_outfits(stylist: Stylist) -> list[list[Item]]:
    catalog = read_catalog(STARTER_WARDROBE)
    worn = {id_: catalog.pieces[id_] for outfit in catalog.outfits for id_ in outfit.pieces}
    items = dict(zip(worn, stylist.items((own.image, own.type, own.description) for own in worn.values()), strict=True))
    return [[items[id_] for id_ in outfit.pieces] for outfit in catalog.outfits]
