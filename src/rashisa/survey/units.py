"""What a representation must provide."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, NamedTuple

import numpy as np

from rashisa.files.normal_form import squeezed


class Question(NamedTuple):
    options: list[str]
    counts_from: list[int] | None = None
    """Where the options are bands of a count, such as days a week: each one's lowest."""

    @classmethod
    def of(cls, row: dict[str, Any]) -> "Question":
        return cls(row["options"], row["counts_from"])


@dataclass(frozen=True)
class Representation:
    write: Callable[[Question, np.ndarray, np.random.Generator], str]
    """The target for shares that sum to 1."""
    read: Callable[[Question, str], list[float] | None]
    """Shares that sum to 1, or None for text that cannot be read."""
    decoding: Literal["options", "sampled", "greedy"]
    """With `options` the target is one option, whose probability is computed and not generated."""
    subsampled: bool
    """Its noise is a subsample of the respondents. Otherwise their shares are perturbed."""
    with_id: bool = False
    soft_labels: bool = False


def load_unit(module: str) -> Representation:
    """By name, so that a job's key holds the code of its own representation alone."""
    unit: Representation = import_module(module).UNIT
    return unit


def lines_of(text: str) -> list[str]:
    return [line for line in map(squeezed, text.splitlines()) if line]
