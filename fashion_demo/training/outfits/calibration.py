"""Measuring on `valid` how items picked at random match."""

import torch
from torch import Tensor

from fashion_demo.outfits.calibration import Calibration
from fashion_demo.outfits.spaces import Spaces

_MOST_ITEMS, _TRIPLES = 3000, 20_000
_FEW_ITEMS = 5  # types with about this many on `valid` lean by half on the figures of all types


@torch.no_grad()
def calibrate(calibration: Calibration, spaces: Spaces, embeddings: Tensor, types: Tensor) -> None:
    generator, count = torch.Generator().manual_seed(0), len(calibration.seen)
    chosen = torch.randperm(len(types), generator=generator)[:_MOST_ITEMS]
    embeddings, types = embeddings[chosen], types[chosen]
    placed = types.to(embeddings.device)
    cosines, sizes = spaces.cosines(embeddings, placed, embeddings, placed).cpu(), types.bincount(minlength=count)
    others, cells = ~torch.eye(len(types), dtype=torch.bool), count * types[:, None] + types
    fewest = torch.minimum(sizes, sizes[:, None]) ** 2
    trust = fewest / (fewest + _FEW_ITEMS**2)

    def by_types(table: Tensor) -> Tensor:
        sums, counts = (
            cells[others].bincount(weights, count**2).view(count, count) for weights in (table[others], None)
        )
        return trust * sums / counts.clamp(min=1) + (1 - trust) * table[others].mean()

    calibration.usual.copy_(by_types(cosines))
    gaps = cosines - calibration.usual.flatten()[cells]
    calibration.spread.copy_(by_types(gaps**2).sqrt().clamp(min=1e-3))
    standard = gaps / calibration.spread.flatten()[cells]
    triples = torch.randint(len(types), (3, _TRIPLES), generator=generator)
    middle, *ends = triples[:, (triples != triples.roll(1, 0)).all(dim=0)]
    calibration.overlap.copy_(
        torch.stack([standard[middle, end] for end in ends]).corrcoef()[0, 1].nan_to_num().clamp(0, 0.5)
    )
