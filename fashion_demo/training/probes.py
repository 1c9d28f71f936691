"""Fitting a linear probe."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from fashion_demo.encoders.heads import LinearProbe


def fit_probe(
    probe: LinearProbe,
    features: Tensor,
    labels: Tensor,
    validate: Callable[[], float],
    offsets: Tensor | float = 0.0,
    penalties: Sequence[float] = (1.0, 0.3, 0.1),
    prior: Tensor | float = 0.0,
    weights: Tensor | None = None,
    hold_bias: bool = False,
    noise: Tensor | None = None,
) -> None:
    """Logistic regression on top of `offsets`, with the penalty that `validate` likes best.

    The penalty pulls the weights towards `prior`. `weights` has one for each row. The logits are held still against
    `noise`: moves of the features that should change no answer.
    """
    inputs, weights = probe.standardise(features.float()), torch.ones(len(labels)) if weights is None else weights
    moves = inputs[:0] if noise is None else noise / probe.standardise.spread
    nn.init.zeros_(probe.linear.weight)
    nn.init.zeros_(probe.linear.bias)
    tried = []
    for penalty in penalties:
        optimizer = torch.optim.LBFGS(probe.requires_grad_().parameters(), max_iter=60, line_search_fn="strong_wolfe")

        def loss(penalty: float = penalty) -> Tensor:
            probe.zero_grad()
            misses = nn.functional.cross_entropy(probe.linear(inputs) + offsets, labels, reduction="none")
            size = (
                penalty * (probe.linear.weight - prior).square().sum()
                + (1 if hold_bias else 1e-3) * probe.linear.bias.square().sum()
            )
            moved = (moves @ probe.linear.weight.T).square().sum() / max(1, len(moves))
            value = misses @ weights / weights.sum() + size + moved
            value.backward()
            return value

        optimizer.step(loss)
        with torch.no_grad():
            tried.append((validate(), {name: value.clone() for name, value in probe.state_dict().items()}))
    probe.requires_grad_(False).load_state_dict(max(tried, key=lambda attempt: attempt[0])[1])
