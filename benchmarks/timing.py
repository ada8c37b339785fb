"""Time our code beside its peers in one run, after checking that they give the same numbers."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

DATA = Path(os.environ.get("RASHISA_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
WARM_UP_ITEMS = 2
TOLERANCE = 1e-3

Contender = Callable[[list[Any]], np.ndarray]


def compare(
    unit: str,
    items: list[Any],
    ours: dict[str, Contender],
    peers: dict[str, Contender],
    comparable: np.ndarray | slice = slice(None),
    peer_items: int | None = None,
) -> None:
    """Print each rate and its ratio to the best peer's, which runs on `peer_items` of them."""
    rates, expected = {}, None
    for name, run in (ours | peers).items():
        run(items[:WARM_UP_ITEMS])
        some = items[:peer_items] if name in peers else items
        started = time.perf_counter()
        numbers = run(some)[comparable]
        rates[name] = len(some) / (time.perf_counter() - started)
        expected = numbers if expected is None else expected
        if (gap := np.abs(numbers - expected[: len(numbers)]).max()) > TOLERANCE:
            raise SystemExit(f"{name} gives other numbers, by up to {gap:.2g}.")
    best = max(rates[name] for name in peers)
    for name, rate in rates.items():
        print(f"{name:32} {rate:9.2f} {unit}/s {rate / best:7.2f}x")
