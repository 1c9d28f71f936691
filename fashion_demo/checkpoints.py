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
from torch import Tensor, nn

from fashion_demo import hub
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.errors import ModelError
from fashion_demo.files import replacing

FORMAT = 2
CONFIG, WEIGHTS = "config.json", "model.safetensors"
_STEP = ".step"  # beside a matrix that is stored in eight bits: the size of a step in each row

type Weights = dict[str, Tensor]
type ModelSource = str | os.PathLike[str]


@dataclasses.dataclass
class Record:
    """What a model was trained on, and how it did: figures by name, for each data set's `test` split."""

    data: str = ""
    results: dict[str, dict[str, float]] = dataclasses.field(default_factory=dict)


class Checkpoint(nn.Module):
    """A model built from one config dataclass, whose `encoder` says what the model was trained to read."""

    kind: ClassVar[str]
    config_type: ClassVar[type]
    in_eight_bits: ClassVar[tuple[str, ...]] = ()  # the endings of large matrices' names, to keep the file small

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config
        self.folder: Path | None = None  # where it was loaded from
        self.format = FORMAT  # that it was loaded from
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
            model = cls._read(settings, folder)
            model.record = TypeAdapter(Record).validate_python(settings.get("record", {}))
            model.folder, model.format = folder, settings["format"]
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"in {CONFIG}, {'.'.join(map(str, fault['loc']))}: {fault['msg']}"
        except json.JSONDecodeError, UnicodeDecodeError:
            cause = f"{CONFIG} is not valid JSON"
        except SafetensorError:
            cause = f"{WEIGHTS} is cut off or damaged (in a git clone, run “git lfs pull”)"
        except RuntimeError, KeyError:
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
        for name in [name for name in weights if name.endswith(self.in_eight_bits)]:
            weights[name + _STEP] = step = weights[name].float().abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
            weights[name] = (weights[name] / step).round().char()
        with replacing(folder / WEIGHTS) as draft:
            tensors = {name: value.cpu().contiguous() for name, value in weights.items()}
            save_file(tensors, draft, {"encoders": self._encoders_key})
            draft.chmod(0o644)  # safetensors makes it private, and a server may run as another user
        self.save_config(folder)
        self.format = FORMAT if folder == self.folder else self.format

    def save_config(self, folder: Path) -> None:
        settings = {"format": FORMAT, "kind": self.kind, "record": dataclasses.asdict(self.record)}
        settings |= dataclasses.asdict(self.config)
        with replacing(folder / CONFIG) as draft:
            draft.write_text(json.dumps(settings, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    @classmethod
    def upgrade(cls, settings: dict[str, Any], weights: Weights) -> tuple[Any, Weights]:
        """The config and the weights, from those of format 1."""
        raise ValueError("it has no format 1")

    @property
    def _encoders_key(self) -> str:
        return " ".join(value.key for value in vars(self.config).values() if isinstance(value, EncoderConfig))

    @classmethod
    def _read(cls, settings: Any, folder: Path) -> Self:
        if not isinstance(settings, dict) or "kind" not in settings:
            raise ValueError("it is not a Fashion Demo checkpoint")
        if str(settings["kind"]).removeprefix("paper ") != cls.kind:  # format 1 gave the papers' presets their own
            raise ValueError(f"it holds a model of the kind “{settings['kind']}”")
        if settings.get("format") not in (1, FORMAT):
            raise ValueError(f"its format is {settings.get('format')}, not {FORMAT}; upgrade Fashion Demo")
        weights = load_file(folder / WEIGHTS)
        if not all(value.isfinite().all() for value in weights.values()):
            raise ValueError("some of its weights are not numbers")
        for name in [name.removesuffix(_STEP) for name in weights if name.endswith(_STEP)]:
            weights[name] = weights[name] * weights.pop(name + _STEP)
        if settings["format"] == 1:
            config, weights = cls.upgrade(settings, weights)
        else:
            config = TypeAdapter[Any](cls.config_type).validate_python(settings)
        model = cls(config)
        model.load_state_dict(weights, strict=True)
        with safe_open(folder / WEIGHTS, "pt") as file:
            if (file.metadata() or {}).get("encoders", model._encoders_key) != model._encoders_key:
                raise ValueError(f"its weights were trained on another encoder than the one in {CONFIG}")
        return model
