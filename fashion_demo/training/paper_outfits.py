"""The `paper` preset of Laenen and Moens: ResNet-18 and a bidirectional LSTM, both fine-tuned, on triplets."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from fashion_demo.backbone.words import split_words
from fashion_demo.catalog import CatalogItem
from fashion_demo.checkpoints import Checkpoint
from fashion_demo.outfits.fusion import Fused, FusionConfig, Pieces
from fashion_demo.outfits.model import PAPER_FUSIONS
from fashion_demo.outfits.spaces import FullSpaces, cosines
from fashion_demo.training.loop import Schedule, fit, on_device, resumable
from fashion_demo.training.outfit_batches import Wearings
from fashion_demo.training.outfit_data import Split
from fashion_demo.training.outfit_features import number_words
from fashion_demo.training.outfit_losses import OutfitLoss, TripletBatch, TripletLoss
from fashion_demo.training.outfit_metrics import Exam, Marks, seen_types
from fashion_demo.training.resnet import channels, load_resnet, pixels

RESNET = "timm/resnet18.tv_in1k"
SCHEDULE = Schedule(epochs=10, batch=128, learning_rate=5e-5, smooth=False)

_SIZE = 512
_SIDE = 112  # makes res4b 7 × 7


@dataclass(frozen=True)
class PaperOutfitConfig:
    backbone: str
    fusion: FusionConfig
    types: tuple[str, ...]
    vocabulary: tuple[str, ...]


class Raw(NamedTuple):
    pixels: Tensor
    words: Tensor


class EndToEnd(nn.Module):
    """From pixels and word numbers to a fused vector."""

    def __init__(self, config: PaperOutfitConfig) -> None:
        super().__init__()
        self.resnet = load_resnet(config.backbone, stages=3)
        self.embed = nn.Embedding(len(config.vocabulary) + 1, 300, padding_idx=0)
        self.lstm = nn.LSTM(300, _SIZE // 2, batch_first=True, bidirectional=True)
        self.fusion = PAPER_FUSIONS[config.fusion.name](replace(config.fusion, channels=channels(self.resnet)))

    def forward(self, raw: Raw) -> Fused:
        regions, present = self.resnet(raw.pixels).last_hidden_state.flatten(2).mT, raw.words > 0
        lengths = present.sum(dim=1).clamp(min=1).cpu()
        outputs, (ends, _) = self.lstm(pack_padded_sequence(self.embed(raw.words), lengths, True, enforce_sorted=False))
        words = pad_packed_sequence(outputs, True, total_length=present.shape[1])[0]
        anywhere = torch.zeros_like(regions[..., 0])
        return self.fusion(Pieces(regions, regions.mean(dim=1), anywhere, words, present, torch.cat([*ends], dim=1)))


class PaperOutfitModel(Checkpoint):
    kind = "paper outfit"
    config_type = PaperOutfitConfig
    config: PaperOutfitConfig
    seen: Tensor

    def __init__(self, config: PaperOutfitConfig) -> None:
        super().__init__(config)
        self.fusion = EndToEnd(config)
        self.spaces = FullSpaces(len(config.types), self.fusion.fusion.size, _SIZE)
        self.register_buffer("seen", torch.zeros(len(config.types), len(config.types), dtype=torch.bool))

    def types(self, pieces: list[CatalogItem]) -> Tensor:
        return torch.tensor([self.config.types.index(_type(piece)) for piece in pieces])

    def read(self, pieces: list[CatalogItem]) -> Raw:
        words = number_words([split_words(piece.description) for piece in pieces], self.config.vocabulary)
        return Raw(pixels([piece.image for piece in pieces], _SIDE), words)


def train_paper_outfits(
    splits: dict[str, Split], fusion: str, resnet: str | None = None, seed: int = 0, epochs: int | None = None
) -> PaperOutfitModel:
    torch.manual_seed(seed)
    train, schedule = splits["train"], replace(SCHEDULE, seed=seed, epochs=epochs or SCHEDULE.epochs)
    model = PaperOutfitModel(
        PaperOutfitConfig(
            resnet or RESNET,
            FusionConfig(fusion, channels=256, word_channels=_SIZE, size=_SIZE),
            tuple(sorted({_type(piece) for split in splits.values() for piece in split.pieces})),
            tuple(sorted({word for piece in train.pieces for word in split_words(piece.description)})),
        )
    )
    wearings = Wearings(train, model.types(train.pieces))
    model.seen.copy_(seen_types(wearings.pairs, wearings.types, len(model.seen)))

    def batch(rows: Tensor) -> TripletBatch:
        pairs = wearings.pairs[:, rows]
        pairs = torch.where(torch.rand(len(rows)) < 0.5, pairs, pairs.flip(0))
        drawn = wearings.triplets(pairs, torch.arange(len(train.pieces)))
        used = torch.cat([pairs, drawn[2:].expand(2, -1)], dim=1).unique()
        raw = model.read([train.pieces[index] for index in used.tolist()])
        return TripletBatch(raw, wearings.types[used], torch.searchsorted(used, drawn.contiguous()))

    def validate(loss: TripletLoss) -> dict[str, float]:
        auc, fitb, _ = mark_paper_outfits(model, splits["valid"], loss)
        return {"AUC": auc, "FITB": fitb}

    with resumable(model.config, train, schedule) as run:
        fit(
            TripletLoss(model.fusion, model.spaces),
            wearings.pairs.shape[1],
            batch,
            validate,
            schedule,
            run / f"{fusion}.pt",
        )
    return model.eval()


@torch.no_grad()
def mark_paper_outfits(model: PaperOutfitModel, split: Split, weights: OutfitLoss | None = None) -> Marks:
    """As published, questions with a piece that has no description are dropped, and unseen pairs of types."""
    loss, types = weights or OutfitLoss(model.fusion, model.spaces), model.types(split.pieces)
    starts = range(0, len(types), 128)
    inputs = (on_device((model.read(split.pieces[n : n + 128]), types[n : n + 128]), loss) for n in starts)
    placed = torch.cat([loss.place(*batch).cpu() for batch in inputs])

    def compatibility(first: Tensor, second: Tensor) -> Tensor:
        return cosines(placed, types, first, second).where(model.seen[types[first], types[second]], torch.nan)

    return Exam(described(split)).mark(compatibility)


def described(split: Split) -> Split:
    bare = {index for index, piece in enumerate(split.pieces) if not piece.description}
    blanks = [blank for blank in split.blanks if bare.isdisjoint((*blank.items, *blank.candidates))]
    verdicts = [verdict for verdict in split.verdicts if bare.isdisjoint(verdict.items)]
    return replace(split, blanks=blanks or split.blanks, verdicts=verdicts or split.verdicts)


def _type(piece: CatalogItem) -> str:
    return piece.category or str(piece.type)
