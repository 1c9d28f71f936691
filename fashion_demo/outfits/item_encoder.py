"""From a cut-out and a description to the item that an outfit model scores."""

import torch

from fashion_demo.encoders.cache import FeatureCache
from fashion_demo.encoders.features import Cutout, FeatureExtractor, Inputs, Words
from fashion_demo.encoders.words import split_words
from fashion_demo.items import Corrections, Item, Traits
from fashion_demo.outfits.model import OutfitModel
from fashion_demo.taxonomy import TYPES


class ItemEncoder:
    def __init__(self, model: OutfitModel, cache: FeatureCache) -> None:
        self.reader, self.reads_words = model.sense.reader, model.text is None
        self.extractor = FeatureExtractor(model.config.sense_encoder, cache)
        self.match_extractor = FeatureExtractor(model.config.encoder, cache, model.encoder, model.revision)
        self.keys = self.extractor.key, self.match_extractor.key

    def __call__(self, cutout: Cutout, type_: str, description: str | None, corrections: Corrections) -> Item:
        words = split_words(description)
        (features,), vectors = self.extractor([cutout]), self.extractor.words(words)
        match_features, match_vectors = features, vectors
        if self.match_extractor.key != self.extractor.key:
            (match_features,) = self.match_extractor([cutout])
            match_vectors = self.match_extractor.words(words) if self.reads_words else vectors
        chances = self.reader(Inputs.of([features]), torch.tensor([TYPES.index(type_)]), Words.of(vectors)).chances()
        read = {
            trait: self.reader.values[trait][int(chances[trait].argmax())] for trait in ("kind", "colour", "pattern")
        }
        # The median, which for a scale is less often far out than the likeliest value.
        read |= {trait: 1 + int((chances[trait].cumsum(dim=1) < 0.5).sum()) for trait in ("formality", "warmth")}
        corrected = self.reader.corrected(chances, corrections)
        return Item(
            name=cutout.photo.name,
            type=type_,
            description=description,
            traits=Traits(**read | corrections),  # type: ignore[arg-type]
            corrections=corrections,
            level_chances=torch.cat([corrected["formality"], corrected["warmth"]]),
            digest=cutout.digest,
            photo_digest=cutout.photo.digest,
            mask_levels=cutout.mask,
            words=words,
            features=features,
            word_vectors=vectors,
            match_features=match_features,
            match_word_vectors=match_vectors,
            encoders=self.keys,
        )
