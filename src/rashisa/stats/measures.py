"""One model's result on one measure, in a form that lets two models be compared item by item."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rashisa.stats.intervals import Statistic, bootstrap, resample
from rashisa.stats.jackknife import mean_without_each


@dataclass(frozen=True)
class Measure:
    name: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    baseline: float | None = None
    """What a trivial method gets on the same items."""
    human: float | None = None
    """What people get on the same items, where that is known."""
    n: int = 0
    """The items that the value rests on."""
    units: int = 0
    """The independent units that were resampled, such as documents."""
    deviations: Sequence[float] = field(default_factory=list)
    """One for each resample, scaled so that their squares add up to the value's variance.

    Every model gets the same resamples. So the variance of the difference between two models is
    the sum of the squared differences between their deviations.
    """
    note: str | None = None


def bootstrap_deviations(resampled: np.ndarray) -> list[float]:
    """A resample on which the statistic is undefined deviates by NaN."""
    defined = resampled[np.isfinite(resampled)]
    if len(defined) < 2:
        return []
    return [*map(float, (resampled - defined.mean()) / math.sqrt(len(defined) - 1))]


def jackknife_deviations(without_each: np.ndarray) -> list[float]:
    scale = math.sqrt((len(without_each) - 1) / len(without_each))
    return [*map(float, (without_each - without_each.mean()) * scale)]


def deviations_of_mean(values: np.ndarray) -> list[float]:
    """For an estimate that is the mean of one value for each unit."""
    return jackknife_deviations(mean_without_each(values)) if np.isfinite(values).all() else []


def bootstrapped(
    name: str, statistic: Statistic, samples: list[np.ndarray], seed: int, **known: Any
) -> Measure:
    """Each sample has one entry for each unit, in an order that is the same for every model."""
    value, low, high = bootstrap(name, statistic, samples, seed).values()
    deviations = [] if low is None else bootstrap_deviations(resample(statistic, samples, seed))
    return Measure(name, value, low, high, units=len(samples[0]), deviations=deviations, **known)


SCHEMA: dict[str, Any] = {
    "name": pl.String,
    **dict.fromkeys(["value", "low", "high", "baseline", "human"], pl.Float64),
    **dict.fromkeys(["n", "units"], pl.Int64),
    "deviations": pl.List(pl.Float64),
    "note": pl.String,
}


def measure_table(measures: Sequence[Measure], origin: str) -> pl.DataFrame:
    table = pl.DataFrame([asdict(measure) for measure in measures], SCHEMA)
    return table.with_columns(origin=pl.lit(origin))


def write_measures(measures: Sequence[Measure], origin: str, path: Path) -> None:
    measure_table(measures, origin).write_parquet(path)
