"""SigLIP and SigLIP 2, at a fixed resolution."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.encoders.base import Encoded, Encoder, pretrained
from fashion_demo.encoders.config import HALF, EncoderConfig
from fashion_demo.encoders.precision import speed_up

_REGISTER = 3.0  # times the usual length of a position's vector


class SiglipText(nn.Module):
    def __init__(self, config: EncoderConfig, folder: Path, dtype: torch.dtype) -> None:
        super().__init__()
        self.model = pretrained("SiglipTextModel", folder, dtype)
        speed_up(self.model.encoder, dtype)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(config.text_tokens)
        # SigLIP 2 pads with its own token, and SigLIP with the end of the text.
        padding = "<pad>" if self.tokenizer.token_to_id("<eos>") else "</s>"
        self.tokenizer.enable_padding(pad_id=self.tokenizer.token_to_id(padding), length=config.text_tokens)

    def forward(self, texts: Sequence[str]) -> Tensor:
        tokens = torch.tensor([encoding.ids for encoding in self.tokenizer.encode_batch(list(texts))])
        return functional.normalize(self.model(tokens.to(self.model.device)).pooler_output.float(), dim=1)


class Siglip(Encoder):
    files = (*Encoder.files, "tokenizer.json")
    text_tower = SiglipText

    def __init__(self, config: EncoderConfig, folder: Path, dtype: torch.dtype) -> None:
        super().__init__(config, folder, dtype)
        self.model = pretrained("SiglipVisionModel", folder, dtype)
        self._positions = cache(partial(_positions, self.model.embeddings))
        speed_up(self.model.encoder, dtype)

    @staticmethod
    def describe(settings: dict[str, Any]) -> dict[str, Any]:
        vision = {"hidden_size": 768, "patch_size": 16, "num_hidden_layers": 12} | settings["vision_config"]
        layers = vision["num_hidden_layers"] // 2, vision["num_hidden_layers"]
        return {
            "channels": vision["hidden_size"],
            "patch": vision["patch_size"],
            "layers": layers,
            "mean": HALF,
            "std": HALF,
            "registers": True,
        }

    def encode(self, pixels: Tensor, registers: bool = False) -> Encoded:
        patches, regions = self.model.embeddings.patch_embedding(pixels), []
        positions, added = (own.to(patches) for own in self._positions(patches.shape[2:], registers))
        x = torch.cat([(patches + positions).flatten(2).mT, added.expand(len(patches), -1, -1)], dim=1)
        for number, layer in enumerate(self.model.encoder.layers, start=1):
            x = layer(x, None)
            if number in self.config.layers[:-1]:
                regions.append(functional.layer_norm(x, x.shape[-1:]))
        x = self.model.post_layernorm(x)
        return Encoded(torch.cat([*regions, x], dim=2)[:, : patches.shape[2:].numel()], self.model.head(x))


@torch.no_grad()
def _positions(embeddings: Any, grid: tuple[int, int], registers: bool) -> tuple[Tensor, Tensor]:
    """The positions' vectors, resized to this grid, and the tokens to add after the patches.

    SigLIP has made a few positions its registers, or scratch space (Darcet et al. 2024). Their vectors are many times
    longer than the rest, so resizing smears them over their neighbours, unless they are added apart as white patches.
    """
    positions = embeddings.position_embedding.weight.float()
    square = positions.unflatten(0, (round(len(positions) ** 0.5), -1))
    if not registers or grid == square.shape[:2]:  # bicubic would smear the registers further
        return functional.interpolate(square.permute(2, 0, 1)[None], grid, mode="bilinear"), positions[:0]
    lengths = square.norm(dim=2)
    taken = lengths > _REGISTER * lengths.median()
    rest = square.masked_fill(taken[..., None], torch.nan)
    usual = rest.nanmean(dim=1)[:, None] + rest.nanmean(dim=0) - rest.nanmean(dim=(0, 1))  # by row and column
    filled = usual.where(taken[..., None], square).permute(2, 0, 1)[None]
    white = embeddings.patch_embedding.weight.float().sum(dim=(1, 2, 3)) + embeddings.patch_embedding.bias
    return functional.interpolate(filled, grid, mode="bicubic", align_corners=True), white + square[taken]
