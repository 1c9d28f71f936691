"""What the encoder is and what it is fed. Every checkpoint stores this, because its weights depend on it."""

import hashlib
import json
from dataclasses import dataclass

from fashion_demo import hub
from fashion_demo.errors import ModelError


@dataclass(frozen=True)
class BackboneConfig:
    name: str = "google/siglip-base-patch16-224"
    revision: str | None = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
    channels: int = 768
    grid: int = 10  # regions along each side of the crop
    crop: bool = True
    word_prompt: str = "womenswear product photo {}"  # makes "oatmeal" a colour and not a breakfast
    text_tokens: int = 64  # SigLIP's own padding; with less, it no longer knows synonyms
    preprocessing: int = 1  # goes up when the loader or the crop changes the pixels that the encoder sees

    @classmethod
    def named(cls, name: str) -> BackboneConfig:
        """Another SigLIP, from a Hub id with an optional @revision, or from a folder."""
        name, _, revision = name.partition("@")
        settings = json.loads((hub.fetch(name, ["config.json"], revision or None) / "config.json").read_bytes())
        if settings.get("model_type") != "siglip":
            raise ModelError(f"{name} is not a SigLIP model.")
        return cls(name, revision or None, settings["vision_config"].get("hidden_size", cls.channels))

    @property
    def photo_key(self) -> str:
        return _key(self.name, self.revision, self.grid, self.crop, self.preprocessing)

    @property
    def word_key(self) -> str:
        return _key(self.name, self.revision, self.word_prompt, self.text_tokens)


def _key(*settings: object) -> str:
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:16]
