"""Training an outfit model: its sense, if there are ratings, and then its match."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import torch

from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.features import FeatureExtractor
from fashion_demo.outfits.fusions import FUSIONS
from fashion_demo.outfits.fusions.base import FusionConfig
from fashion_demo.outfits.model import OutfitConfig, OutfitModel, Sense
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.training.loop import resumable
from fashion_demo.training.outfits import match
from fashion_demo.training.outfits.data import Split, merged
from fashion_demo.training.outfits.features import EncodedSplit, encode_split
from fashion_demo.training.outfits.match import MatchData
from fashion_demo.training.progress import training_cache
from fashion_demo.training.sense import judge, traits
from fashion_demo.training.sense.data import Ratings, common_kinds
from fashion_demo.training.sense.features import EncodedRatings, encode_ratings


@dataclass
class OutfitTrainer:
    """Holds the encoded data, so that several models can be trained on it."""

    segmenter: Segmenter
    encoder: EncoderConfig
    train: Sequence[Split]  # of each catalogue
    valid: Sequence[Split]
    ratings: tuple[Ratings, Ratings] | None = None  # `train` and `valid`

    def __post_init__(self) -> None:
        self._merged = merged(self.train)
        self._encoded: dict[tuple[int, EncoderConfig], EncodedSplit] = {}

    def fresh(
        self, fusion: str, sense_from: OutfitModel | None, seed: int = 0, epochs: int | None = None
    ) -> OutfitModel:
        """With that model's sense, or without one, a sense trained on the ratings."""
        torch.manual_seed(seed)
        kind, channels = FUSIONS[fusion], self.encoder.channels
        settings = FusionConfig(fusion, channels, channels, kind.default_size, dropout=kind.default_dropout)
        if sense_from:
            sense = sense_from.config.sense_encoder, sense_from.config.kinds
        else:
            sense = self.encoder, common_kinds(self._rated[0].ratings.labels)
        model = OutfitModel(OutfitConfig(self.encoder, settings, kind.space_size, *sense))
        schedule = match.SCHEDULES[kind.loss].adjusted(seed, epochs)
        with resumable(model.config, sense_from and sense_from.revision, self.train, self.ratings, schedule) as run:
            if sense_from:
                model.sense = copy.deepcopy(sense_from.sense)
            else:
                self._fit_sense(model.sense, self._split(self._merged, self.encoder), seed, epochs, run)
            train, nothing = self.match_data(model, self._merged), torch.empty(0, channels)
            noise, gaps = (self._rated[0].noise, self._rated[0].gaps) if self.ratings else (nothing, nothing)
            torch.manual_seed(seed)
            match.prepare_match(model, train, noise, gaps)
            valid = [self.match_data(model, split) for split in self.valid]
            match.fit_match(model, train, valid, noise, schedule, run / f"{fusion}.pt")
        return model.eval().requires_grad_(False)

    def with_new_sense(self, start: OutfitModel, seed: int = 0, epochs: int | None = None) -> OutfitModel:
        """That model's match, with a sense trained on the ratings."""
        torch.manual_seed(seed)
        kinds, model = common_kinds(self._rated[0].ratings.labels), copy.deepcopy(start)
        model.config, model.sense = replace(start.config, kinds=kinds), Sense(self.encoder, kinds)
        with resumable(self.encoder, self.ratings, seed, epochs) as run:
            self._fit_sense(model.sense, None, seed, epochs, run)
        if self.valid and model.config.encoder == self.encoder:  # the match starts from the sense's attention
            match.calibrate_match(model, [self.match_data(model, split) for split in self.valid])
        return model.eval().requires_grad_(False)

    def adapted(self, model: OutfitModel, seed: int = 0, epochs: int | None = None) -> OutfitModel:
        """A trained model's match, moved a little towards a few outfits."""
        schedule = match.ADAPTING_SCHEDULE.adjusted(seed, epochs)
        train, *valid = (self.match_data(model, split) for split in (self._merged, *self.valid))
        with resumable(model.revision, self.train, schedule) as run:
            noise = torch.empty(0, self.encoder.channels)
            match.fit_match(model, train, valid, noise, schedule, run / f"{model.config.fusion.name}.pt")
        return model.eval().requires_grad_(False)

    def match_data(self, model: OutfitModel, split: Split) -> MatchData:
        return MatchData.of(model, self._split(split, self.encoder), self._split(split, model.config.sense_encoder))

    def _fit_sense(self, sense: Sense, worn: EncodedSplit | None, seed: int, epochs: int | None, run: Path) -> None:
        extractor = FeatureExtractor(self.encoder, training_cache())
        traits.fit_reader(sense.reader, extractor, *self._rated, traits.SCHEDULE.adjusted(seed, epochs), run)
        judge.fit_judge(sense, *self._rated, worn, judge.SCHEDULE.adjusted(seed, epochs), run)

    @cached_property
    def _rated(self) -> tuple[EncodedRatings, EncodedRatings]:
        assert self.ratings
        train, valid = (encode_ratings(self.segmenter, self.encoder, own) for own in self.ratings)
        return train, valid

    def _split(self, split: Split, encoder: EncoderConfig) -> EncodedSplit:
        if (key := (id(split), encoder)) not in self._encoded:
            self._encoded[key] = encode_split(self.segmenter, encoder, split)
        return self._encoded[key]
