"""Training the trait reader: from photos by their labels, and from descriptions made of known phrases."""

import random
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.encoders.features import FeatureExtractor, Inputs, Words
from fashion_demo.outfits.traits import TRAITS, WORDED, Chances, TraitReader
from fashion_demo.taxonomy import FAULTS, PATTERNS
from fashion_demo.training.descriptions import Descriptions, no_words
from fashion_demo.training.loop import Schedule, fit, on_device
from fashion_demo.training.sense.data import Labels, read_phrases
from fashion_demo.training.sense.features import EncodedRatings

SCHEDULE = Schedule(epochs=6, batch=32, learning_rate=3e-3, weight_decay=0.2)

_WEIGHTS = frozendict(colour=1, second_colour=0.3, pattern=1, loudness=0.5, formality=1, warmth=1, kind=0.5)
_SCALES = ("loudness", "formality", "warmth")
_STEADINESS = 2.5
_GUIDANCE, _MOTIF_GUIDANCE = 0.02, 4.0
_HER_WORD = 0.8  # of the target, where a description and a photo disagree
_DESCRIPTIONS = 6  # made for each item


class TraitBatch(NamedTuple):
    inputs: Inputs  # each item in one view, and then each in another
    types: Tensor
    targets: Chances  # all zeros where there is no label
    words: Words
    worded_targets: Chances


class TraitLoss(nn.Module):
    def __init__(self, reader: TraitReader) -> None:
        super().__init__()
        self.reader = reader

    def forward(self, batch: TraitBatch) -> Tensor:
        reading = self.reader(batch.inputs, batch.types.repeat(2), no_words(2 * len(batch.types), batch.inputs.pooled))
        from_words, loss = self.reader.read_description(batch.words)[1], torch.zeros(())
        loss = loss + _guidance(reading.regions, batch)
        for trait, logits in reading.logits().items():
            target, logits = batch.targets[trait].repeat(2, 1), logits.float()
            # The regions must also tell alone, or their attention would learn nothing that the pooled vector knows.
            alone = reading.from_regions[trait].float().masked_fill(logits < -1e3, -1e4)
            first, second = logits.softmax(dim=1).chunk(2)
            misses = functional.cross_entropy(logits, target) + 0.7 * functional.cross_entropy(alone, target)
            loss = loss + _WEIGHTS[trait] * (misses + _STEADINESS * (first - second).square().sum(dim=1).mean())
            if trait in WORDED:
                described = logits.detach().chunk(2)[0] + from_words[trait]
                loss = loss + functional.cross_entropy(described, batch.worded_targets[trait])
        return loss


def _guidance(attention: Tensor, batch: TraitBatch) -> Tensor:
    """Left alone, each head picks out a few scattered regions in which the encoder happens to sum up the whole item.

    So colour is drawn to the item's main colour, a motif's pattern to what differs from that, and every head to
    neighbouring regions.
    """
    covered, colours = batch.inputs.coverage.float(), batch.inputs.colours.float()
    main = (
        colours.masked_fill(covered[..., None] < covered.amax(dim=1)[:, None, None] / 2, torch.nan)
        .nanmedian(dim=1)
        .values
    )
    apart, motif = (
        (colours - main[:, None]).norm(dim=2),
        batch.targets["pattern"].repeat(2, 1)[:, PATTERNS.index("graphic"), None],
    )
    side = round(attention.shape[2] ** 0.5)
    grids = torch.cat([attention.detach(), covered[:, None] ** 3], dim=1).unflatten(2, (side, side))
    blurred = functional.avg_pool2d(grids, 3, 1, 1).flatten(2)
    wanted = blurred[:, :-1] / (blurred[:, -1:] + 1e-3) * covered[:, None] ** 3  # so that an edge loses nothing
    wanted[:, FAULTS.index("colour")] = covered**3 * (-apart / 0.1).exp()
    wanted[:, FAULTS.index("pattern")] = (covered**3 * apart**3 + 1e-9).where(
        motif > 0, wanted[:, FAULTS.index("pattern")]
    )
    gaps = functional.kl_div((attention + 1e-5).log(), functional.normalize(wanted, p=1, dim=2), reduction="none").sum(
        dim=2
    )
    return (_GUIDANCE * gaps.sum(dim=1) + _MOTIF_GUIDANCE * motif[:, 0] * gaps[:, FAULTS.index("pattern")]).mean()


def fit_reader(
    reader: TraitReader,
    extractor: FeatureExtractor,
    train: EncodedRatings,
    valid: EncodedRatings,
    schedule: Schedule,
    run: Path,
) -> None:
    labels = list(train.ratings.labels.values())
    described = _describe(labels, random.Random(schedule.seed))
    descriptions = Descriptions.of([text for text, _ in described], extractor)
    _prepare(reader, extractor, train, descriptions)
    targets, said = _targets(reader, labels), _targets(reader, [own for _, own in described])

    targets["kind"] *= reader.allowed[train.types[: len(labels)]]  # a few labels give a kind of another type

    def batch(rows: Tensor) -> TraitBatch:
        texts = _DESCRIPTIONS * rows + torch.randint(_DESCRIPTIONS, rows.shape)
        own = {trait: target[rows] for trait, target in targets.items()}
        worded = {t: own[t].lerp(said[t][texts], _HER_WORD * said[t][texts].sum(dim=1, keepdim=True)) for t in WORDED}
        return TraitBatch(
            train.inputs.rows(train.two_views(rows).flatten()), train.types[rows], own, descriptions[texts], worded
        )

    answers = _targets(reader, list(valid.ratings.labels.values()))

    def validate(loss: TraitLoss) -> dict[str, float]:
        chances = read(loss.reader, valid.inputs.rows(slice(len(answers["kind"]))), valid.types)[0]
        likelihood = sum(
            _WEIGHTS[t] * float((answers[t] * (chances[t] + 1e-4).log()).sum(dim=1).mean()) for t in TRAITS
        )
        right = {
            t: float((chances[t].argmax(dim=1) == answers[t].argmax(dim=1)).float().mean()) for t in (*WORDED, "kind")
        }
        return {"log-likelihood": likelihood, **right}

    fit(TraitLoss(reader), len(labels), batch, validate, schedule, run / "traits.pt")


@torch.no_grad()
def read(
    reader: TraitReader, inputs: Inputs, types: Tensor, descriptions: Descriptions | None = None
) -> tuple[Chances, Tensor, Tensor]:
    """The chances, residuals and attention of many items."""
    readings = []
    for rows in torch.arange(len(inputs.pooled)).split(64):
        words = descriptions[rows] if descriptions else no_words(len(rows), inputs.pooled)
        reading = reader(*on_device((inputs.rows(rows), types[rows], words), reader))
        readings.append((reading.chances(), reading.residual.cpu(), reading.regions.cpu()))
    chances, residuals, attention = zip(*readings, strict=True)
    return {t: torch.cat([own[t] for own in chances]).cpu() for t in TRAITS}, torch.cat(residuals), torch.cat(attention)


def certain_chances(reader: TraitReader, labels: list[Labels]) -> Chances:
    """One-hot, or all zeros where there is no label."""
    targets = {trait: torch.zeros(len(labels), len(values)) for trait, values in reader.values.items()}
    for row, own in enumerate(labels):
        for trait, value in own.items():
            if (index := reader.index(trait, value)) is not None:
                targets[trait][row, index] = 1
    return targets


def _targets(reader: TraitReader, labels: list[Labels]) -> Chances:
    """On a scale, the next value is nearly right."""
    targets = certain_chances(reader, labels)
    for trait in _SCALES:
        steps = torch.arange(targets[trait].shape[1])
        targets[trait] @= (-2.8 * (steps - steps[:, None]).abs()).softmax(dim=1)
    return targets


def _describe(labels: list[Labels], rng: random.Random) -> list[tuple[str, Labels]]:
    """Descriptions of each item in turn, and what each one says. A phrase that contradicts the photo is allowed."""
    phrases, described = list(read_phrases().items()), []
    for own in labels:
        for _ in range(_DESCRIPTIONS):
            chosen = rng.sample(phrases, rng.choice([0, 1, 1, 2, 2, 3]))
            chosen = [
                (text, says) for n, (text, says) in enumerate(chosen) if not any(says.keys() & s for _, s in chosen[:n])
            ]
            kind = [str(own.get("kind", ""))] * (rng.random() < 0.7)
            described.append(
                (" ".join([*(text for text, _ in chosen), *kind]), {t: v for _, s in chosen for t, v in s.items()})
            )
    return described


def _prepare(
    reader: TraitReader, extractor: FeatureExtractor, train: EncodedRatings, descriptions: Descriptions
) -> None:
    some = train.inputs.rows(torch.randperm(len(train.types))[:500])
    reader.standardise_regions.fit(some.regions[some.coverage > 0.5][:, : reader.channels])
    reader.standardise_words.fit(descriptions.vectors)
    reader.standardise_pooled.fit(train.inputs.pooled)
    reader.prototypes.copy_(extractor.encoder.texts([f"a photo of a {kind}" for kind in reader.values["kind"]]))

    # Principal components, after shrinking the directions that vary between photos of one item, or between folders.
    noise, gaps = (own / reader.standardise_pooled.spread for own in (train.noise, train.gaps))
    nuisance, directions = torch.linalg.eigh(noise.T @ noise / len(noise) + 5 * gaps.T @ gaps)
    shrink = directions * (1 + nuisance.clamp(min=0) / nuisance.median().clamp(min=1e-4) / 4).rsqrt()
    variances, components = torch.linalg.eigh((reader.standardise_pooled(train.inputs.pooled.float()) @ shrink).T.cov())
    # With few items most directions do not vary at all, and a new item would be blown up along them.
    variances = variances.clamp(min=0.1 * float(variances.mean()) + 1e-4)
    variances, components = (own.flip(-1)[..., : reader.components.shape[1]] for own in (variances, components))
    reader.components.copy_(shrink @ components * variances**-0.25 / variances.sqrt().mean().sqrt() / 2)
