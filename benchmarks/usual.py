"""The usual way to write this app: float32 transformers SigLIP, 224 px and 64 tokens, on each request.

As a command, it is the usual way to write the command line: python -m benchmarks.usual PHOTO...
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image
from tokenizers import Tokenizer
from torch import Tensor

from fashion_demo import hub
from fashion_demo.backbone.config import BackboneConfig

DESCRIPTION = "navy striped cotton shirt"


class Usual:
    def __init__(self) -> None:
        transformers.logging.disable_progress_bar()
        folder = hub.fetch(BackboneConfig.name, ["config.json", "model.safetensors"], BackboneConfig.revision)
        self.model = transformers.SiglipModel.from_pretrained(folder, dtype=torch.float32).eval()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_padding(pad_id=self.tokenizer.token_to_id("</s>"), length=64)

    @torch.inference_mode()
    def items(self, photos: Sequence[Path]) -> Tensor:
        images = np.stack([np.asarray(Image.open(path).convert("RGB").resize((224, 224))) for path in photos])
        pixels = torch.from_numpy(images).permute(0, 3, 1, 2) / 127.5 - 1
        tokens = torch.tensor([self.tokenizer.encode(DESCRIPTION).ids for _ in photos])
        return self.model.vision_model(pixels).pooler_output + self.model.text_model(tokens).pooler_output


if __name__ == "__main__":
    usual = Usual()
    print(torch.cat([usual.items([Path(name)]) for name in sys.argv[1:]]).corrcoef().mean())
