"""SigLIP and SigLIP 2, at a fixed resolution."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from fashion_demo.encoders.base import Encoded, Encoder, pretrained
from fashion_demo.encoders.config import HALF, EncoderConfig
from fashion_demo.encoders.precision import speed_up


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
        }

    def encode(self, pixels: Tensor) -> Encoded:
        patches = self.model.embeddings.patch_embedding(pixels)
        x, regions = (patches + self._positions(patches.shape[2:])).flatten(2).mT.contiguous(), []
        for number, layer in enumerate(self.model.encoder.layers, start=1):
            x = layer(x, None)
            if number in self.config.layers[:-1]:
                regions.append(functional.layer_norm(x, x.shape[-1:]))
        x = self.model.post_layernorm(x)
        return Encoded(torch.cat([*regions, x], dim=2), self.model.head(x))

    def _positions(self, grid: Sequence[int]) -> Tensor:
        """Bilinear, because transformers' bicubic resizing moves the features further from the full-size ones."""
        positions = self.model.embeddings.position_embedding.weight
        side = round(len(positions) ** 0.5)
        square = positions.float().view(1, side, side, -1).permute(0, 3, 1, 2)
        return functional.interpolate(square, tuple(grid), mode="bilinear").to(positions.dtype)
