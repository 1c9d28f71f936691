"""SigLIP's two towers, run straight from its weights.

transformers gives the same vectors, as a test checks, but takes seconds to import and lays each weight matrix
out again for every photo. With one small photo at a time, that is a fifth of the work.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Layer = Callable[[Tensor], Tensor]

_EPSILON = 1e-6
_USUAL_TOKENS = 100


def linear(weight: Tensor, bias: Tensor) -> Layer:
    """On x86, with the weights laid out once for oneDNN, as torch.compile would have them."""
    x86 = weight.is_cpu and torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not x86 or (weight.dtype == torch.bfloat16 and not torch.ops.mkldnn._is_mkldnn_bf16_supported()):
        return lambda x: functional.linear(x, weight, bias)
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_TOKENS)
    return lambda x: torch.ops.mkldnn._linear_pointwise(x, packed, bias, "none", [], "")


class Weights:
    """The tensors of one tower, from an open safetensors file."""

    def __init__(self, file: Any, prefix: str, device: torch.device, dtype: torch.dtype) -> None:
        self.file, self.prefix, self.device, self.dtype = file, prefix, device, dtype

    def __getitem__(self, name: str) -> Tensor:
        tensor: Tensor = self.file.get_tensor(f"{self.prefix}.{name}")
        return tensor.to(self.device, self.dtype, copy=True)  # a copy, so that the file can leave memory

    def linear(self, *names: str) -> Layer:
        return linear(*(torch.cat([self[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")))

    def norm(self, name: str) -> Layer:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        return lambda x: functional.layer_norm(x, weight.shape, weight, bias, _EPSILON)

    def feed_forward(self, norm: str, name: str) -> Layer:
        normed, first, second = self.norm(norm), self.linear(f"{name}.fc1"), self.linear(f"{name}.fc2")
        return lambda x: x + second(functional.gelu(first(normed(x)), approximate="tanh"))


def _attend(queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
    split = (x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (queries, keys, values))
    return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)


class Tower:
    def __init__(self, weights: Weights, settings: dict[str, Any]) -> None:
        self.heads = settings.get("num_attention_heads", 12)
        self.blocks = [
            (
                weights.norm(f"{name}.layer_norm1"),
                weights.linear(*(f"{name}.self_attn.{part}_proj" for part in "qkv")),
                weights.linear(f"{name}.self_attn.out_proj"),
                weights.feed_forward(f"{name}.layer_norm2", f"{name}.mlp"),
            )
            for name in (f"encoder.layers.{n}" for n in range(settings.get("num_hidden_layers", 12)))
        ]

    def encode(self, x: Tensor) -> Tensor:
        for norm, project, merge, feed_forward in self.blocks:
            queries, keys, values = project(norm(x)).chunk(3, dim=2)
            x = feed_forward(x + merge(_attend(queries, keys, values, self.heads)))
        return x


class PhotoTower(Tower):
    def __init__(self, weights: Weights, settings: dict[str, Any]) -> None:
        super().__init__(weights, settings)
        kernel = weights["embeddings.patch_embedding.weight"]
        self.patch = kernel.shape[-1]
        self.embed = linear(kernel.flatten(1), weights["embeddings.patch_embedding.bias"])
        self.places = cache(partial(_resized, weights["embeddings.position_embedding.weight"]))
        self.norm = weights.norm("post_layernorm")
        matrix, bias = (weights[f"head.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias"))
        self.probe = functional.linear(weights["head.probe"], matrix[0], bias[0])
        self.project = linear(torch.cat(matrix[1:]), torch.cat(bias[1:]))
        self.merge = weights.linear("head.attention.out_proj")
        self.feed_forward = weights.feed_forward("head.layernorm", "head.mlp")

    def __call__(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """From (photos, side, side, 3) in -1 to 1: the regions' vectors, and the whole photos'."""
        patches = pixels.unfold(1, self.patch, self.patch).unfold(2, self.patch, self.patch)
        regions = self.norm(self.encode(self.embed(patches.flatten(3).flatten(1, 2)) + self.places(patches.shape[1])))
        keys, values = self.project(regions).chunk(2, dim=2)
        seen = _attend(self.probe.expand(len(pixels), -1, -1), keys, values, self.heads)
        return regions, self.feed_forward(self.merge(seen))[:, 0]


class TextTower(Tower):
    def __init__(self, weights: Weights, settings: dict[str, Any]) -> None:
        super().__init__(weights, settings)
        self.tokens = weights["embeddings.token_embedding.weight"]
        self.places = weights["embeddings.position_embedding.weight"]
        self.norm, self.head = weights.norm("final_layer_norm"), weights.linear("head")

    def __call__(self, tokens: Tensor) -> Tensor:
        encoded = self.encode(self.tokens[tokens] + self.places[: tokens.shape[1]])
        return self.head(self.norm(encoded[:, -1]))


def _resized(places: Tensor, grid: int) -> Tensor:
    """Bilinear, because bicubic resizing moves the features further from the full-size ones."""
    side = round(len(places) ** 0.5)
    square = places.float().T.reshape(1, -1, side, side)
    return functional.interpolate(square, (grid, grid), mode="bilinear")[0].flatten(1).T.to(places.dtype)
