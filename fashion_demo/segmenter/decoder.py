"""The segmenter's network, on a frozen encoder's regions and the pixels themselves.

Each cell of a grid says what it shows and gives a kernel, whose dot product with a pixel's embedding says whether
that pixel is of the same item (as in SOLOv2, Wang et al. 2020). So two tops are two items, and a pair of shoes is one.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.taxonomy import TYPES

GROUND, PERSON = len(TYPES), len(TYPES) + 1  # the classes after the types
PIXELS = 16  # along a region's side, in the decoder's input

_WIDTH, _EMBEDDING = 192, 24


class Decoded(NamedTuple):
    """All are logits. A region has 2 × 2 cells, 4 × 4 embeddings and 8 × 8 values of `clothes`."""

    classes: Tensor  # (photos, classes, rows, columns) of cells
    main: Tensor  # (photos, rows, columns) of cells: how much the photo is about what is there
    kernels: Tensor  # (photos, embedding, rows, columns) of cells
    embeddings: Tensor  # (photos, embedding, 2 × rows, 2 × columns)
    clothes: Tensor  # (photos, 4 × rows, 4 × columns)


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 2 + stride, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Upsample(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.narrow = nn.Conv2d(inputs, outputs, 1)
        self.merge = _convolution(outputs, outputs)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.merge(functional.interpolate(self.narrow(coarse), scale_factor=2.0) + fine)


class _Context(nn.Module):
    """A transformer layer, with attention by plain products, which train twice as fast on a CPU."""

    def __init__(self) -> None:
        super().__init__()
        self.neighbours = nn.Conv2d(_WIDTH, _WIDTH, 3, padding=1, groups=3)
        self.norm = nn.LayerNorm(_WIDTH)
        self.attention = nn.MultiheadAttention(_WIDTH, 2, batch_first=True)
        self.mix = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, x: Tensor, grid: tuple[int, int]) -> Tensor:
        x = x + self.neighbours(x.relu().unflatten(1, grid).permute(0, 3, 1, 2)).flatten(2).mT
        normed = self.norm(x)
        x = x + self.attention(normed, normed, normed, need_weights=True, average_attn_weights=False)[0]
        return x + self.mix(x)


class Decoder(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.project = nn.Linear(channels, _WIDTH)
        self.place = nn.Sequential(nn.Linear(2, 64), nn.GELU(), nn.Linear(64, _WIDTH))
        self.context = nn.ModuleList([_Context(), _Context()])
        self.norm = nn.LayerNorm(_WIDTH)
        self.down = nn.ModuleList([_convolution(3, 16, 2), _convolution(16, 32, 2), _convolution(32, 96, 2)])
        self.up = nn.ModuleList([_Upsample(_WIDTH, 96), _Upsample(96, 32), _Upsample(32, 16)])
        self.cells = nn.Conv2d(96, PERSON + 2 + _EMBEDDING, 1)
        self.embed = nn.Conv2d(32, _EMBEDDING, 1)
        self.clothes = nn.Conv2d(16, 1, 1)
        self.to(memory_format=torch.channels_last)

    def forward(self, regions: Tensor, pixels: Tensor) -> Decoded:
        """`pixels` is (photos, 3, height, width), in 0 to 255."""
        rows, columns = (length // PIXELS for length in pixels.shape[2:])
        places = torch.cartesian_prod(torch.linspace(-2, 2, rows), torch.linspace(-2, 2, columns)).to(regions.device)
        x = self.project(regions)
        x = x + self.place(places).to(x.dtype)
        for layer in self.context:
            x = layer(x, (rows, columns))
        grid = self.norm(x).unflatten(1, (rows, columns)).permute(0, 3, 1, 2)
        halves = self.down[0]((pixels / 64 - 2).contiguous(memory_format=torch.channels_last))
        quarters = self.down[1](halves)
        cells = self.up[0](grid, self.down[2](quarters))
        fine = self.up[1](cells, quarters)
        clothes = self.clothes(self.up[2](fine, halves)).float()
        classes, main, kernels = self.cells(cells).float().split([PERSON + 1, 1, _EMBEDDING], dim=1)
        return Decoded(classes, main[:, 0], kernels, self.embed(fine).float(), clothes[:, 0])
