"""Time our code and its peers in one run, and check that they give the same numbers."""

import gc
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook

DATA = Path(os.environ.get("RASHISA_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
ON_GPU = torch.cuda.is_available()
# Tolerances on the relative difference between two results. The tests show equality in float32.
FLOAT32, BFLOAT16 = 1e-3, 0.2
WARM_UP_STEPS = 4

Contender = Callable[[], tuple[np.ndarray, float]]
"""A function that does the work, and returns its results and its rate."""


def now() -> float:
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter()


def timed(run: Callable[[list[Any]], Any], items: list[Any], warm_up: int = 2) -> Contender:
    def contender() -> tuple[np.ndarray, float]:
        before = now()
        run(items[:warm_up])
        started = now()
        print(f"  warm-up {started - before:.1f} s")
        return np.asarray(run(items)), len(items) / (now() - started)

    return contender


def timed_steps(train: Callable[[], np.ndarray], steps: int, batch: int) -> Contender:
    """Measure examples per second after the first steps, which include loading and compiling."""

    def contender() -> tuple[np.ndarray, float]:
        marks, before = [], now()

        def mark(*_: Any) -> None:  # waiting for the GPU at every step would slow it
            marks.append(now() if len(marks) + 1 in {WARM_UP_STEPS, steps} else 0)

        with register_optimizer_step_post_hook(mark):
            numbers = train()
        print(f"  warm-up {marks[WARM_UP_STEPS - 1] - before:.1f} s")
        return numbers, (steps - WARM_UP_STEPS) * batch / (marks[-1] - marks[WARM_UP_STEPS - 1])

    return contender


def compare(
    unit: str,
    ours: dict[str, Contender],
    peers: dict[str, Contender],
    tolerance: float = BFLOAT16 if ON_GPU else FLOAT32,
) -> None:
    """Print each rate and its ratio to the best peer's. A peer may process only the first items."""
    rates, expected = {}, None
    for name, contender in (ours | peers).items():
        gc.collect()
        torch.cuda.empty_cache()
        numbers, rates[name] = contender()
        expected = numbers if expected is None else expected
        both = numbers[: len(expected)], expected[: len(numbers)]
        gap = np.linalg.norm(both[0] - both[1]) / np.linalg.norm(both[1])
        print(f"  {name}: {rates[name]:.2f} {unit}/s, numbers differ by {gap:.1g}")
        if not gap <= tolerance:
            raise SystemExit(f"{name} gives other numbers.")
    best = max(rates[name] for name in peers)
    for name, rate in rates.items():
        print(f"{name:48} {rate:9.2f} {unit}/s {rate / best:7.2f}x")
