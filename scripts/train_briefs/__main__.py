"""python -m scripts.train_briefs [OUT]: trains the brief reader, in about six minutes on one core."""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from fashion_demo.checkpoints import Record
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.styling.reader import LEVELS, NEITHER, BriefReader, EncodedBrief, ReaderConfig, encode, split_brief
from fashion_demo.taxonomy import COLOURS
from scripts.train_briefs.compose import Example, compose
from scripts.train_briefs.held_out import held_out, measure

BRIEFS, EPOCHS, BATCH = 6000, 12, 64
_NEIGHBOUR = 0.06  # of a level's target goes to each level beside it
_PADDING = -100


def fit(config: ReaderConfig, examples: Sequence[Example], encoded: Sequence[EncodedBrief]) -> BriefReader:
    torch.manual_seed(0)
    reader, pooled = BriefReader(config), torch.stack([brief.pooled for brief in encoded])
    reader.mean, reader.spread = pooled.mean(dim=0), pooled.std(dim=0).mean() * 4
    levels = _soft_levels()[torch.tensor([(example.formality, example.warmth) for example in examples])]
    roles, colours = zip(*map(_word_targets, examples), strict=True)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.1)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(examples)).split(BATCH):
            logits = reader([encoded[n] for n in batch])
            role = pad_sequence([roles[n] for n in batch], batch_first=True, padding_value=_PADDING)
            colour, named = pad_sequence([colours[n] for n in batch], batch_first=True), role > NEITHER
            naming = functional.binary_cross_entropy_with_logits(logits.colours[named], colour[named], reduction="sum")
            loss = -(logits.levels.log_softmax(dim=3) * levels[batch, None]).sum(dim=3).mean()
            loss += 3 * functional.cross_entropy(logits.roles.mT, role, ignore_index=_PADDING)
            optimiser.zero_grad()
            (loss + naming / len(batch) / 2).backward()
            optimiser.step()
            schedule.step()
    return reader.eval()


def _soft_levels() -> Tensor:
    beside = (torch.arange(LEVELS) - torch.arange(LEVELS)[:, None]).abs() == 1
    beside[0] = beside[:, 0] = False
    return functional.normalize(torch.eye(LEVELS) + _NEIGHBOUR * beside, p=1)


def _word_targets(example: Example) -> tuple[Tensor, Tensor]:
    starts = torch.tensor([word.start for word in split_brief(example.text)])
    roles, colours = torch.full((len(starts),), NEITHER), torch.zeros(len(starts), len(COLOURS))
    for mention in example.mentions:
        inside = (starts >= mention.start) & (starts < mention.end)
        roles[inside] = mention.role
        colours[inside] = torch.tensor([float(colour in mention.colours) for colour in COLOURS])
    return roles, colours


def main(folder: Path) -> None:
    config, examples = ReaderConfig(), [example for example in compose(BRIEFS) if split_brief(example.text)]
    reader = fit(config, examples, encode(config.encoder, [split_brief(example.text) for example in examples]))
    splits = {split: held_out(split) for split in ("valid", "test")}
    results = {split: measure([reader.read(brief.text) for brief in right], right) for split, right in splits.items()}
    reader.record = Record(f"{BRIEFS:,} briefs joined from model-written phrases", {"briefs": results["test"]})
    reader.save(folder)
    print(results)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else CHECKPOINTS / "briefs")
