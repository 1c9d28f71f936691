"""The frozen SigLIP towers. Each loads on first use, so known photos and words never wait for one."""

import threading
import timeit
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image
from tokenizers import Tokenizer
from torch import Tensor

from fashion_demo import hub
from fashion_demo.backbone.config import BackboneConfig

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_BATCH = 16


@cache
def fastest_setup() -> tuple[torch.device, torch.dtype]:
    """Timed rather than looked up: bfloat16 is thrice as fast on some CPUs and seven times slower on others."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.float32

    def seconds(dtype: torch.dtype) -> float:
        tokens, weights = torch.ones(128, 768, dtype=dtype), torch.ones(768, 768, dtype=dtype)
        return min(timeit.repeat(lambda: tokens @ weights.T, number=1, repeat=8))

    faster = 1.3 * seconds(torch.bfloat16) < seconds(torch.float32)
    return torch.device("cpu"), torch.bfloat16 if faster else torch.float32


class Siglip:
    def __init__(self, config: BackboneConfig) -> None:
        self.config = config
        self.folder = hub.fetch(config.name, _FILES, config.revision)
        self.device, self.dtype = fastest_setup()
        self._towers: dict[str, Any] = {}
        self._loading = threading.Lock()

    @property
    def side(self) -> int:
        """The width and height of a crop, in pixels."""
        return self.config.grid * int(self._tower("SiglipVisionModel").config.patch_size)

    @torch.no_grad()
    def photos(self, crops: Sequence[Image.Image]) -> tuple[Tensor, Tensor]:
        """Region vectors (photos, regions, channels) and whole-photo vectors (photos, channels)."""
        pixels = torch.from_numpy(np.stack([np.asarray(crop) for crop in crops])).permute(0, 3, 1, 2)
        tower = self._tower("SiglipVisionModel")
        outputs = [tower((batch / 127.5 - 1).to(self.device, self.dtype)) for batch in pixels.split(_BATCH)]
        regions = torch.cat([output.last_hidden_state for output in outputs])
        pooled = torch.cat([output.pooler_output for output in outputs])
        return regions.to("cpu", torch.float16), pooled.to("cpu", torch.float16)

    @torch.no_grad()
    def texts(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text, in the space of the whole-photo vectors."""
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.enable_truncation(self.config.text_tokens)
        tokenizer.enable_padding(pad_id=tokenizer.token_to_id("</s>"), length=self.config.text_tokens)
        tokens = torch.tensor([encoding.ids for encoding in tokenizer.encode_batch(list(texts))])
        tower = self._tower("SiglipTextModel")
        vectors = torch.cat([tower(batch.to(self.device)).pooler_output for batch in tokens.split(_BATCH)])
        return torch.nn.functional.normalize(vectors.float(), dim=1).to("cpu", torch.float16)

    def _tower(self, name: str) -> Any:
        with self._loading:
            if name not in self._towers:
                import transformers  # takes seconds

                # Each tower would report the other's weights as unused.
                transformers.logging.set_verbosity_error()
                transformers.logging.disable_progress_bar()
                tower = getattr(transformers, name).from_pretrained(self.folder, dtype=self.dtype)
                if name == "SiglipVisionModel":
                    _resize_positions(tower.embeddings, self.config.grid)
                self._towers[name] = tower.to(self.device).eval()
            return self._towers[name]


def _resize_positions(embeddings: Any, grid: int) -> None:
    """Bilinear, because the library's bicubic resizing moves the features further from the full-size ones."""
    table = embeddings.position_embedding.weight.detach()
    side = round(len(table) ** 0.5)
    square = table.float().T.reshape(1, -1, side, side)
    resized = torch.nn.functional.interpolate(square, (grid, grid), mode="bilinear")[0].flatten(1).T
    embeddings.position_embedding = torch.nn.Embedding.from_pretrained(resized.to(table.dtype).contiguous())
    embeddings.position_ids = torch.arange(grid * grid)[None]
