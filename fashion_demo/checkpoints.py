"""A checkpoint is a Hub model repo: `config.json`, `model.safetensors` and a card."""

import dataclasses
import hashlib
import json
import os
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from fashion_demo import hub
from fashion_demo.backbone.config import BackboneConfig
from fashion_demo.errors import ModelError
from fashion_demo.files import replacing

FORMAT = 1
CONFIG, WEIGHTS = "config.json", "model.safetensors"

ModelSource = str | os.PathLike[str]


@dataclasses.dataclass
class Record:
    """What a model was trained on, and how it did: figures by name, for each data set's `test` split."""

    data: str = ""
    results: dict[str, dict[str, float]] = dataclasses.field(default_factory=dict)


class Checkpoint(nn.Module):
    """A model built from one config dataclass, whose `backbone` says what the model was trained to read."""

    kind: ClassVar[str]
    config_type: ClassVar[type]

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config
        self.folder: Path | None = None  # where it was loaded from
        self.revision = "unsaved"  # names the exact weights, wherever they came from
        self.record = Record()

    @classmethod
    def load(cls, source: ModelSource) -> Self:
        """From a folder, or a Hub repo id with an optional `@revision`. Every weight must be there and fit."""
        name, revision = source, None
        if isinstance(source, str) and "@" in source and not Path(source).exists():
            name, revision = source.rsplit("@", 1)
        folder = hub.fetch(name, (CONFIG, WEIGHTS), revision)
        try:
            settings = json.loads((folder / CONFIG).read_bytes())
            model = cls(cls._read_config(settings))
            model.record = TypeAdapter(Record).validate_python(settings.get("record", {}))
            model._read_weights(folder)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"in {CONFIG}, {'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        except json.JSONDecodeError, UnicodeDecodeError:
            cause = f"{CONFIG} is not valid JSON"
        except SafetensorError:
            cause = f"{WEIGHTS} is cut off or damaged (in a git clone, run “git lfs pull”)"
        except RuntimeError:
            cause = f"the weights in {WEIGHTS} are not those that {CONFIG} describes"
        except ValueError as error:
            cause = str(error)
        else:
            model.revision = hashlib.sha256((folder / WEIGHTS).read_bytes()).hexdigest()[:12]
            return model.eval().requires_grad_(False)
        raise ModelError(f"{source} cannot be used as the {cls.kind} model: {cause}.")

    def save(self, folder: Path) -> None:
        # Half precision halves the file. Buffers hold statistics, which need their full range.
        weights = self.state_dict() | {name: value.detach().half() for name, value in self.named_parameters()}
        with replacing(folder / WEIGHTS) as draft:
            tensors = {name: value.cpu().contiguous() for name, value in weights.items()}
            save_file(tensors, draft, {"backbone": self._backbone_key})
            draft.chmod(0o644)  # safetensors makes it private, and a server may run as another user
        self.save_config(folder)

    def save_config(self, folder: Path) -> None:
        settings = {"format": FORMAT, "kind": self.kind, "record": dataclasses.asdict(self.record)}
        settings |= dataclasses.asdict(self.config)
        with replacing(folder / CONFIG) as draft:
            draft.write_text(json.dumps(settings, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    @property
    def _backbone_key(self) -> str:
        backbone = self.config.backbone
        return f"{backbone.photo_key} {backbone.word_key}" if isinstance(backbone, BackboneConfig) else str(backbone)

    @classmethod
    def _read_config(cls, settings: Any) -> Any:
        if not isinstance(settings, dict) or "kind" not in settings:
            raise ValueError("it is not a Fashion Demo checkpoint")
        if settings["kind"] != cls.kind:
            raise ValueError(f"it holds a model of the kind “{settings['kind']}”")
        if settings.get("format") != FORMAT:
            raise ValueError(f"its format is {settings.get('format')}, not {FORMAT}; upgrade Fashion Demo")
        config = TypeAdapter[Any](cls.config_type).validate_python(settings)
        if getattr(config.backbone, "preprocessing", BackboneConfig.preprocessing) != BackboneConfig.preprocessing:
            raise ValueError("it was trained on photos prepared in another way; upgrade Fashion Demo")
        return config

    def _read_weights(self, folder: Path) -> None:
        weights = load_file(folder / WEIGHTS)
        self.load_state_dict(weights, strict=True)
        self.folder = folder
        with safe_open(folder / WEIGHTS, "pt") as file:
            if (file.metadata() or {}).get("backbone", self._backbone_key) != self._backbone_key:
                raise ValueError(f"its weights were trained on another backbone than the one in {CONFIG}")
        if not all(value.isfinite().all() for value in weights.values()):
            raise ValueError("some of its weights are not numbers")
