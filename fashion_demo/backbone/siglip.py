"""The frozen SigLIP. Each tower loads on first use, so known photos and words never wait for one."""

import json
import threading
import timeit
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, TypeVar

import numpy as np
import torch
from PIL import Image
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer
from torch import Tensor

from fashion_demo import hub
from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.backbone.towers import PhotoTower, TextTower, Weights, linear
from fashion_demo.errors import ModelError

Loaded = TypeVar("Loaded")

_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_BATCH = 8
_WORTH_THE_ROUNDING = 1.2  # bfloat16's speed over float32's


@cache
def fastest_setup() -> tuple[torch.device, torch.dtype]:
    """Timed rather than looked up: bfloat16 is thrice as fast on some CPUs and seven times slower on others."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.float32

    def timer(dtype: torch.dtype) -> timeit.Timer:
        tokens = torch.ones(100, 768, dtype=dtype)
        return timeit.Timer(partial(linear(torch.ones(768, 768, dtype=dtype), tokens[0]), tokens))

    # On one thread and taking turns, or a busy moment could flip the choice, and with it every cache key.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    timers = timer(torch.bfloat16), timer(torch.float32)
    half, full = np.min([[each.timeit(1) for each in timers] for _ in range(15)], axis=0)
    torch.set_num_threads(threads)
    return torch.device("cpu"), torch.bfloat16 if full / half > _WORTH_THE_ROUNDING else torch.float32


class Siglip:
    def __init__(self, config: BackboneConfig) -> None:
        self.config = config
        self.folder = hub.fetch(config.name, _FILES, config.revision)
        self.device, self.dtype = fastest_setup()
        self._settings = json.loads((self.folder / "config.json").read_bytes())
        self.patch: int = self._settings["vision_config"].get("patch_size", 16)  # a region's side, in pixels
        self._turn = threading.Lock()  # one pass already uses every core

    def warm_up(self) -> PhotoTower:
        with self._turn:
            return self._photo_tower

    @torch.no_grad()
    def photos(self, crops: Sequence[Image.Image]) -> tuple[Tensor, Tensor]:
        """Region vectors (photos, regions, channels) and whole-photo vectors (photos, channels)."""
        pixels = torch.from_numpy(np.stack([np.asarray(crop) for crop in crops]))
        with self._turn:
            batches = ((batch / 127.5 - 1).to(self.device, self.dtype) for batch in pixels.split(_BATCH))
            regions, pooled = map(torch.cat, zip(*map(self._photo_tower, batches), strict=True))
        return regions.to("cpu", torch.float16), pooled.to("cpu", torch.float16)

    @torch.no_grad()
    def texts(self, texts: Sequence[str]) -> Tensor:
        """A unit vector for each text, in the space of the whole-photo vectors."""
        with self._turn:
            tokens = torch.tensor([encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))])
            vectors = torch.cat([self._text_tower(batch.to(self.device)) for batch in tokens.split(_BATCH)])
        return torch.nn.functional.normalize(vectors.float(), dim=1).to("cpu", torch.float16)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.enable_truncation(self.config.text_tokens)
        tokenizer.enable_padding(pad_id=tokenizer.token_to_id("</s>"), length=self.config.text_tokens)
        return tokenizer

    @cached_property
    def _photo_tower(self) -> PhotoTower:
        return self._load("vision", PhotoTower)

    @cached_property
    def _text_tower(self) -> TextTower:
        return self._load("text", TextTower)

    def _load(self, name: str, build: Callable[[Weights, dict[str, Any]], Loaded]) -> Loaded:
        path = self.folder / "model.safetensors"
        try:
            with safe_open(path, "pt") as file:
                weights = Weights(file, f"{name}_model", self.device, self.dtype)
                return build(weights, self._settings[f"{name}_config"])
        except (SafetensorError, OSError) as error:
            raise ModelError(f"{path} is damaged. Delete it and start again to download it.") from error
