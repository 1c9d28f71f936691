"""Measuring on `valid` how pieces picked at random match, which is what a score is relative to."""

import torch
from torch import Tensor

from fashion_demo.outfits.calibration import Calibration
from fashion_demo.outfits.spaces import cosines
from fashion_demo.taxonomy import TYPES
from fashion_demo.training.outfit_features import EncodedSplit

_TRIPLES = 20_000
_FEW_PIECES = 5  # types with about this many on `valid` lean by half on the figures of all types


def calibrate(calibration: Calibration, placed: Tensor, valid: EncodedSplit) -> None:
    types, count = valid.types, len(TYPES)
    sizes = torch.bincount(types, minlength=count)
    chances = sizes[types] ** -0.5  # rare types need pairs too
    triples = chances.multinomial(3 * _TRIPLES, True, generator=torch.Generator().manual_seed(0)).view(3, -1)
    middle, *ends = triples[:, (triples != triples.roll(1, 0)).all(dim=0)]
    first, second = middle.repeat(2), torch.cat(ends)
    chunks = zip(first.split(4096), second.split(4096), strict=True)
    values = torch.cat([cosines(placed, types, *chunk) for chunk in chunks])
    cells = count * types[first] + types[second]
    fewest = torch.minimum(sizes, sizes[:, None]) ** 2
    trust = fewest / (fewest + _FEW_PIECES**2)

    def by_types(samples: Tensor) -> Tensor:
        sums, counts = (torch.bincount(cells, weights, count**2).view(count, count) for weights in (samples, None))
        return trust * (sums + sums.T) / (counts + counts.T).clamp(min=1) + (1 - trust) * samples.mean()

    calibration.usual.copy_(by_types(values))
    gaps = values - calibration.usual.flatten()[cells]
    calibration.spread.copy_(by_types(gaps**2).sqrt().clamp(min=1e-3))
    standard = (gaps / calibration.spread.flatten()[cells]).view(2, -1)
    calibration.overlap.copy_(standard.corrcoef()[0, 1].nan_to_num().clamp(0, 0.5))
