"""The interface that each representation implements."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal, NamedTuple

import numpy as np

from rashisa.files.normal_form import squeezed


class Question(NamedTuple):
    options: list[str]
    counts_from: list[int] | None = None
    """The lowest count of each option, if the options are bands of a count such as days a week."""

    @classmethod
    def of(cls, row: dict[str, Any]) -> "Question":
        return cls(row["options"], row["counts_from"])


@dataclass(frozen=True)
class Representation:
    write: Callable[[Question, np.ndarray, np.random.Generator], str]
    """Writes the training target for shares that sum to 1."""
    read: Callable[[Question, str], list[float] | None]
    """Returns shares that sum to 1, or None if the text cannot be read."""
    decoding: Literal["options", "sampled", "greedy"]
    """With `options`, nothing is generated, and each option's probability is computed exactly."""
    subsampled: bool
    """If true, noise is added by subsampling respondents. Otherwise the shares are perturbed."""
    with_id: bool = False
    soft_labels: bool = False


def load_unit(module: str) -> Representation:
    """Import by name, so that a job's key includes the code of only its own representation."""
    unit: Representation = import_module(module).UNIT
    return unit


def lines_of(text: str) -> list[str]:
    return [line for line in map(squeezed, text.splitlines()) if line]
