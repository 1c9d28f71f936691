"""The one training loop: on Accelerate, resumable, and keeping the weights that did best on `valid`."""

import copy
import hashlib
import math
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs
from accelerate.utils import send_to_device
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm.auto import tqdm

from fashion_demo.encoders.precision import fastest_setup
from fashion_demo.files import replacing
from fashion_demo.paths import home

type History = list[dict[str, float]]


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    learning_rate: float
    weight_decay: float = 0.0
    seed: int = 0
    smooth: bool = True  # cosine decay and averaged weights; the papers use neither

    def adjusted(self, seed: int, epochs: int | None) -> Schedule:
        return replace(self, seed=seed, epochs=epochs or self.epochs)


@cache
def accelerator() -> Accelerator:
    device, dtype = fastest_setup()
    return Accelerator(
        cpu=device.type == "cpu",
        mixed_precision="bf16" if dtype == torch.bfloat16 else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )


@contextmanager
def resumable(*identity: object) -> Iterator[Path]:
    """A folder for the progress of the run with these data and settings, kept until that run ends well."""
    folder = home() / "runs" / hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
    yield folder
    accelerator().wait_for_everyone()
    shutil.rmtree(folder, ignore_errors=True)


def fit[Objective: nn.Module](
    objective: Objective,
    examples: int,
    make_batch: Callable[[Tensor], Any],
    validate: Callable[[Objective], dict[str, float]],
    schedule: Schedule,
    progress_file: Path,
) -> History:
    """Minimise `objective(batch)` in place. The first of `validate`'s figures, higher being better, chooses."""
    engine = accelerator()
    steps = math.ceil(examples / (schedule.batch * engine.num_processes))
    objective.to(engine.device)
    optimizer = torch.optim.AdamW(
        [p for p in objective.parameters() if p.requires_grad],
        schedule.learning_rate,
        weight_decay=schedule.weight_decay,
        fused=True,
    )
    decay = max(0.0, 1 - 6 / (steps * schedule.epochs)) if schedule.smooth else 0.0
    average = AveragedModel(objective, multi_avg_fn=get_ema_multi_avg_fn(decay))
    parts: dict[str, Any] = {"objective": objective, "optimizer": optimizer, "average": average}
    progress: dict[str, Any] = {"history": [], "best": None, "best_figure": -math.inf}
    if progress_file.exists():
        progress = torch.load(progress_file, map_location=engine.device)
        for name, part in parts.items():
            part.load_state_dict(progress[name])
        _report(f"{progress_file.stem}: resuming after epoch {len(progress['history'])}")
    prepared = engine.prepare_model(objective)

    for epoch in range(len(progress["history"]), schedule.epochs):
        # Seeding each epoch makes a resumed run the same as an unbroken one.
        torch.manual_seed(1000 * schedule.seed + epoch)
        order = torch.randperm(examples).tensor_split(steps * engine.num_processes)
        torch.manual_seed(int(torch.randint(2**31, ())) + engine.process_index)
        prepared.train()
        total = 0.0
        mine = order[engine.process_index :: engine.num_processes]
        title = f"{progress_file.stem}, epoch {epoch + 1} of {schedule.epochs}"
        for step, rows in enumerate(tqdm(mine, title, leave=False, disable=None if engine.is_main_process else True)):
            optimizer.param_groups[0]["lr"] = _rate(schedule, (epoch + (step + 1) / steps) / schedule.epochs)
            loss = prepared(send_to_device(make_batch(rows), engine.device))
            optimizer.zero_grad()
            engine.backward(loss)
            engine.clip_grad_norm_(objective.parameters(), 5.0)
            optimizer.step()
            average.update_parameters(objective)
            total += loss.item()
        with torch.no_grad():
            figures = validate(average.module.eval())  # type: ignore[arg-type]
        progress["history"].append({"loss": total / steps, **figures})
        _report(f"{title}: " + ", ".join(f"{name} {value:.3f}" for name, value in progress["history"][-1].items()))
        if (figure := next(iter(figures.values()), 0.0)) >= progress["best_figure"]:
            progress |= {"best": copy.deepcopy(average.module.state_dict()), "best_figure": figure}
        if engine.is_main_process:
            with replacing(progress_file) as draft:
                torch.save(progress | {name: part.state_dict() for name, part in parts.items()}, draft)

    engine.unwrap_model(prepared, keep_fp32_wrapper=False)
    engine.free_memory()
    objective.load_state_dict(progress["best"])
    objective.cpu().eval()
    return list(progress["history"])


def is_finished(progress_file: Path, schedule: Schedule) -> bool:
    """Whether a stage ran to its end before the run was stopped, so that its data need not be made again."""
    return progress_file.exists() and len(torch.load(progress_file, "cpu")["history"]) >= schedule.epochs


def load_best(objective: nn.Module, progress_file: Path) -> None:
    accelerator().wait_for_everyone()
    objective.load_state_dict(torch.load(progress_file, "cpu")["best"])


def on_device(batch: Any, module: nn.Module) -> Any:
    return send_to_device(batch, next(module.parameters()).device)


def _rate(schedule: Schedule, done: float) -> float:
    shape = min(1, done / 0.05) * (0.55 + 0.45 * math.cos(math.pi * done)) if schedule.smooth else 1
    return schedule.learning_rate * shape


def _report(line: str) -> None:
    if accelerator().is_main_process:
        tqdm.write(line, file=sys.stderr)
