"""Running frozen encoders as fast as this machine allows."""

import os
import timeit
from functools import cache, partial

import numpy as np
import torch
from torch import Tensor, nn

_WORTH_THE_ROUNDING = 1.2  # bfloat16's speed over float32's
_FEW_TOKENS = 256


@cache
def fastest_setup() -> tuple[torch.device, torch.dtype]:
    """Timed rather than looked up: bfloat16 is thrice as fast on some CPUs and seven times slower on others."""
    if torch.cuda.is_available():
        return torch.device("cuda"), torch.float32

    def timer(dtype: torch.dtype) -> timeit.Timer:
        return timeit.Timer(partial(torch.mm, torch.ones(768, 768, dtype=dtype), torch.ones(768, 100, dtype=dtype)))

    # On one thread and taking turns, or a busy moment could flip the choice, and with it every cache key.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    timers = timer(torch.bfloat16), timer(torch.float32)
    half, full = np.min([[each.timeit(1) for each in timers] for _ in range(15)], axis=0)
    torch.set_num_threads(threads)
    return torch.device("cpu"), torch.bfloat16 if full / half > _WORTH_THE_ROUNDING else torch.float32


def parallel_passes() -> int:
    """How many passes fit the cores at once: one, unless torch was given fewer threads than cores."""
    return max(1, (os.process_cpu_count() or 1) // torch.get_num_threads())


class WeightFirstLinear(nn.Module):
    """The same product as `linear`, transposed.

    In bfloat16 a CPU repacks the right-hand matrix for each product. With one photo, the tokens are much the smaller.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.linear = linear

    def forward(self, x: Tensor) -> Tensor:
        tokens = x.flatten(0, -2)
        if len(tokens) > _FEW_TOKENS:
            return self.linear(x)
        return ((self.linear.weight @ tokens.T).T.contiguous() + self.linear.bias).unflatten(0, x.shape[:-1])


def speed_up(layers: nn.Module, dtype: torch.dtype) -> None:
    """Swap a transformer's parts for ones that are quicker in bfloat16, and the same within its rounding."""
    for name, module in list(layers.named_modules()) if dtype == torch.bfloat16 else ():
        if type(module) is nn.Linear:
            layers.set_submodule(name, WeightFirstLinear(module))
        elif name.endswith("activation_fn"):
            layers.set_submodule(name, nn.GELU())  # thrice as fast as its approximation by tanh
