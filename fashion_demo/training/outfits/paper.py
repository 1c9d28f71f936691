"""The `paper` preset of Laenen and Moens: ResNet-18 and a bidirectional LSTM, both fine-tuned, on triplets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn

from fashion_demo.catalog import CatalogItem
from fashion_demo.encoders.factory import create_encoder, encoder_config
from fashion_demo.encoders.words import written_words
from fashion_demo.outfits.fusions.base import Batch, Fused, FusionConfig
from fashion_demo.outfits.model import OutfitModel, PaperConfig
from fashion_demo.segmenter.segmenter import Segmenter
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.loop import Schedule, fit, on_device, resumable
from fashion_demo.training.outfits.batches import OutfitSampler
from fashion_demo.training.outfits.calibration import calibrate
from fashion_demo.training.outfits.data import Split
from fashion_demo.training.outfits.losses import MatchLoss, TripletBatch, TripletLoss
from fashion_demo.training.outfits.metrics import Metrics, mean_of_pairs, measure
from fashion_demo.training.pixels import PixelLoader

RESNET = "timm/resnet18.tv_in1k"
SCHEDULE = Schedule(epochs=10, batch=128, learning_rate=5e-5, smooth=False)

_SIZE = 512


class Raw(NamedTuple):
    pixels: Tensor
    tokens: Tensor


class EndToEnd(nn.Module):
    """A model's own encoders and its fusion, from pixels and word numbers."""

    def __init__(self, model: OutfitModel) -> None:
        super().__init__()
        assert model.encoder and model.text
        self.encoder, self.text, self.fusion = model.encoder, model.text, model.fusion

    def forward(self, raw: Raw) -> Fused:
        regions, pooled = self.encoder(raw.pixels)
        return self.fusion(Batch(regions, pooled, self.text(raw.tokens)))


class PaperTrainer:
    def __init__(
        self,
        segmenter: Segmenter,
        bundled: OutfitModel,
        splits: dict[str, Split],
        fusion: str,
        resnet: str | None,
        seed: int,
    ) -> None:
        """The model keeps the bundled one's sense, which the paper has no part for."""
        torch.manual_seed(seed)
        whole = encoder_config(resnet or RESNET)
        encoder = replace(whole, layers=(3,), channels=whole.channels // 2, patch=16, grid=7)  # res4b, at 112 pixels
        items = [item for split in splits.values() for item in split.items]
        commonest = [pair for pair, _ in Counter((item.type, _category(item)) for item in items).most_common()]
        paper = PaperConfig(
            tuple(sorted({word for item in splits["train"].items for word in written_words(item.description)})),
            tuple(sorted({*map(_category, items), *(set(TYPES) - {type_ for type_, _ in commonest})})),
            {type_: next((category for own, category in commonest if own == type_), type_) for type_ in TYPES},
        )
        settings = FusionConfig(fusion, encoder.channels, _SIZE, _SIZE)
        self.model = OutfitModel(
            replace(bundled.config, encoder=encoder, fusion=settings, space_size=_SIZE, paper=paper)
        )
        self.model.sense.load_state_dict(bundled.sense.state_dict())
        self.loss = TripletLoss(EndToEnd(self.model), self.model.spaces)
        self.loss.get_submodule("fusion.encoder").load_state_dict(create_encoder(encoder).state_dict())
        self.splits, self.loader = splits, PixelLoader(segmenter, encoder)

    def train(self, schedule: Schedule) -> OutfitModel:
        model, train, valid = self.model, self.splits["train"], self.splits["valid"]
        sampler = OutfitSampler(train, self._categories(train.items))
        model.calibration.seen.copy_(sampler.seen_types(len(model.categories)))

        def batch(rows: Tensor) -> TripletBatch:
            pairs = sampler.pairs[:, rows]
            pairs = torch.where(torch.rand(len(rows)) < 0.5, pairs, pairs.flip(0))
            drawn = sampler.triplets(pairs, torch.arange(len(train.items)))
            used = torch.cat([pairs, drawn[2:].expand(2, -1)], dim=1).unique()
            raw = self._read([train.items[index] for index in used.tolist()], augment=True)
            return TripletBatch(raw, sampler.types[used], torch.searchsorted(used, drawn.contiguous()))

        def validate(loss: TripletLoss) -> dict[str, float]:
            auc, fitb, _ = self.measure(valid, loss)
            return {"AUC": auc, "FITB": fitb}

        with resumable(model.config, train, schedule) as run:
            fit(self.loss, sampler.pairs.shape[1], batch, validate, schedule, run / f"{model.config.fusion.name}.pt")
        calibrate(model.calibration, model.spaces, self._embed(valid, self.loss), self._categories(valid.items))
        return model.eval().requires_grad_(False)

    @torch.no_grad()
    def measure(self, split: Split, weights: MatchLoss | None = None) -> Metrics:
        """As published, questions with an item that has no description are dropped, and unseen pairs of types."""
        loss, types = weights or self.loss, self._categories(split.items)
        embeddings = self._embed(split, loss)

        def compatibilities(rows: Tensor) -> Tensor:
            own = embeddings[rows], on_device(types[rows], loss)
            return (
                loss.spaces.cosines(*own, *own)
                .cpu()
                .where(self.model.calibration.seen[types[rows, None], types[rows]], torch.nan)
            )

        return measure(described(split), mean_of_pairs(compatibilities))

    @torch.no_grad()
    def _embed(self, split: Split, loss: MatchLoss) -> Tensor:
        chunks = (split.items[start : start + 128] for start in range(0, len(split.items), 128))
        return torch.cat([loss.embed(*on_device((self._read(own), self._categories(own)), loss)) for own in chunks])

    def _categories(self, items: Sequence[CatalogItem]) -> Tensor:
        return torch.tensor([self.model.categories.index(_category(item)) for item in items])

    def _read(self, items: Sequence[CatalogItem], augment: bool = False) -> Raw:
        assert self.model.text
        pixels = self.loader([(item.image, str(item.type)) for item in items], augment)
        return Raw(pixels, self.model.text.tokens([item.description for item in items]))


def described(split: Split) -> Split:
    bare = {index for index, item in enumerate(split.items) if not item.description}
    blanks = [blank for blank in split.blanks if bare.isdisjoint((*blank.items, *blank.candidates))]
    labelled = [outfit for outfit in split.labelled if bare.isdisjoint(outfit.items)]
    return replace(split, blanks=blanks or split.blanks, labelled=labelled or split.labelled)


def _category(item: CatalogItem) -> str:
    return item.category or str(item.type)
