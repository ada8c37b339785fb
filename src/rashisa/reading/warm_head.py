"""Fit a linear head to the frozen model's hidden states, as a starting point for tuning."""

from collections.abc import Sequence
from typing import Any

import torch

from rashisa.reading import head

PENALTIES = [10 ** (power / 2) for power in range(-6, 7)]
"""The ridge penalties to try. They are per token, and apply to standardised hidden states."""


def _states(network: Any, examples: Sequence[head.Example]) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the hidden states of the tokens that have a time, and those times."""
    states, times = [], []
    for batch in head.batches_of(network, examples):
        known = ~batch["targets"].isnan().cpu()
        states.append(head.read(network, batch, with_logits=False)[1].cpu()[known])
        times.append(batch["targets"].cpu()[known])
    return torch.cat(states).double(), torch.cat(times).double()


@torch.no_grad()
def fit_head(
    network: Any, training: Sequence[head.Example], validation: Sequence[head.Example]
) -> float:
    """Fit the head by ridge regression. Return the penalty with the lowest validation error."""
    (states, times), (held_out, held_out_times) = (
        _states(network, examples) for examples in (training, validation)
    )
    centre, scale = states.mean(0), states.std(0).clamp(min=1e-6)
    standard = (states - centre) / scale
    spread, axes = torch.linalg.eigh(standard.T @ standard / len(times))
    along_axes = axes.T @ (standard.T @ (times - times.mean()) / len(times))
    slopes = {penalty: axes @ (along_axes / (spread + penalty)) / scale for penalty in PENALTIES}

    def error(penalty: float) -> float:
        said = (held_out - centre) @ slopes[penalty] + times.mean()
        return float((said - held_out_times).square().sum())

    best, (layer,) = min(PENALTIES, key=error), getattr(network, head.HEAD)
    layer.weight.copy_(slopes[best][None])
    layer.bias.fill_(float(times.mean() - centre @ slopes[best]))
    return best
