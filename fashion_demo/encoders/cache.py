"""Features on disk, by content. Bounded, and safe to delete or damage: a bad entry is simply a miss."""

import contextlib
import hashlib
import itertools
import os
from pathlib import Path

import safetensors.torch
from torch import Tensor

from fashion_demo.files import replacing

_CHECKSUM_BYTES = 32
_WRITES_BETWEEN_TRIMS = 200


class FeatureCache:
    """An entry is named by the digest of its photo, and a key for what was made of it."""

    def __init__(self, folder: Path, max_bytes: float) -> None:
        self.folder = folder
        self.max_bytes = max_bytes
        self._writes = itertools.count()

    def get(self, digest: str, key: str) -> dict[str, Tensor] | None:
        path = self._path(digest, key)
        try:
            content = path.read_bytes()
            path.touch()  # trimming drops the least recently used
        except OSError:
            return None
        checksum, tensors = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        return safetensors.torch.load(tensors) if hashlib.sha256(tensors).digest() == checksum else None

    def put(self, digest: str, key: str, tensors: dict[str, Tensor]) -> None:
        content = safetensors.torch.save(tensors)
        with contextlib.suppress(OSError):  # a full or read-only disk only costs time
            with replacing(self._path(digest, key)) as draft:
                draft.write_bytes(hashlib.sha256(content).digest() + content)
            if next(self._writes) % _WRITES_BETWEEN_TRIMS == 0:
                self._trim()

    def drop(self, digest: str) -> None:
        for path in self.folder.glob(f"{digest[:32]}-*"):
            path.unlink(missing_ok=True)

    def _path(self, digest: str, key: str) -> Path:
        return self.folder / f"{digest[:32]}-{hashlib.sha256(key.encode()).hexdigest()[:32]}"

    def _trim(self) -> None:
        room = self.max_bytes
        for entry in sorted(os.scandir(self.folder), key=lambda entry: -entry.stat().st_mtime):
            room -= entry.stat().st_size
            if room < 0:
                Path(entry).unlink()
