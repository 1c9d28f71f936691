"""The usual way to write this app: float32 transformers SigLIP, at 224 px and 64 tokens, with no cut-out.

Each item is encoded once, and its vector stored. Items match by a cosine, after a small MLP.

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
from torch import Tensor, nn

from fashion_demo import hub
from fashion_demo.encoders.config import SIGLIP

DESCRIPTION = "navy striped cotton shirt"


class Usual:
    def __init__(self) -> None:
        transformers.logging.disable_progress_bar()
        folder = hub.fetch(SIGLIP.name, ["config.json", "model.safetensors"], SIGLIP.revision)
        self.model = transformers.SiglipModel.from_pretrained(folder, dtype=torch.float32).eval()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_padding(pad_id=self.tokenizer.token_to_id("</s>"), length=64)
        self.head = nn.Sequential(nn.Linear(1536, 1024), nn.GELU(), nn.Linear(1024, 128))  # only its time matters

    @torch.inference_mode()
    def photos(self, photos: Sequence[Path]) -> Tensor:
        images = np.stack([np.asarray(Image.open(path).convert("RGB").resize((224, 224))) for path in photos])
        return self.model.vision_model(torch.from_numpy(images).permute(0, 3, 1, 2) / 127.5 - 1).pooler_output

    @torch.inference_mode()
    def items(self, photos: Sequence[Path]) -> Tensor:
        tokens = torch.tensor([self.tokenizer.encode(DESCRIPTION).ids for _ in photos])
        features = torch.cat([self.photos(photos), self.model.text_model(tokens).pooler_output], dim=1)
        return nn.functional.normalize(self.head(features), dim=1)


def score(stored: Tensor) -> float:
    return float((stored @ stored.T).triu(1).sum())


def swaps(stored: Tensor, rest: Tensor) -> list[int]:
    return (stored @ rest.mean(dim=0)).topk(5).indices.tolist()


if __name__ == "__main__":
    usual = Usual()
    print(score(usual.items([Path(name) for name in sys.argv[1:]])))
