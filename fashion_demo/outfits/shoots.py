"""Taking out the likeness that comes from how photos were made, and not from the clothes.

Any two drawings look alike to the backbone, and so do any two photos on one floor. Left alone, that would make
every outfit from such a wardrobe a great one. It shows in directions along which studio photos hardly vary.
"""

import torch
from torch import Tensor, nn

_COMMON = 256  # the directions of most variation, which describe the clothes
_SIZE = 256
_USUAL, _STRANGE = 0.5, 0.8  # quantiles of the studio photos' own distance along the other directions


class Shoots(nn.Module):
    mean: Tensor
    directions: Tensor
    bounds: Tensor
    strength: Tensor

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(channels))
        self.register_buffer("directions", torch.zeros(channels, _SIZE))
        self.register_buffer("bounds", torch.tensor([0.0, 1.0]))
        self.register_buffer("strength", torch.ones(()))

    def forward(self, pooled: Tensor) -> Tensor:
        """A vector for each photo, zero for most studio ones. Two photos' dot product comes off their cosine."""
        residue, (low, high) = self._residue(pooled), self.bounds
        strangeness = ((residue.norm(dim=1, keepdim=True) - low) / (high - low + 1e-6)).clamp(0, 1)
        return self.strength.sqrt() * strangeness * nn.functional.normalize(residue, dim=1)

    def familiarity(self, pooled: Tensor) -> float:
        """1 for a usual studio photo, and less the further that a photo is from one."""
        return min(1.0, float(self.bounds[1] / self._residue(pooled).norm())) ** 2

    def fit(self, train: Tensor, valid: Tensor) -> None:
        self.mean.copy_(train.float().mean(dim=0))
        variances, directions = torch.linalg.eigh(train.float().T.cov())
        whitening = directions * variances.clamp(min=1e-6 * float(variances[-1])).rsqrt()
        self.directions.copy_(whitening[:, : max(_SIZE, len(variances) - _COMMON)][:, -_SIZE:])
        self.bounds.copy_(self._residue(valid).norm(dim=1).quantile(torch.tensor([_USUAL, _STRANGE])))

    def _residue(self, pooled: Tensor) -> Tensor:
        return (pooled.float() - self.mean) @ self.directions
