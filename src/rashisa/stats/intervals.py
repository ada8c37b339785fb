"""95% intervals."""

from collections.abc import Callable

import numpy as np

RESAMPLES = 2000
CELLS_AT_ONCE = 2_000_000

Statistic = Callable[..., np.ndarray]
"""A function that reduces the last axis of each sample. It returns NaN where it is undefined."""


def resample(statistic: Statistic, samples: list[np.ndarray], seed: int) -> np.ndarray:
    """Return the statistic of each bootstrap resample. All samples get the same resampled rows."""
    count, random = len(samples[0]), np.random.default_rng(seed)
    step = max(1, CELLS_AT_ONCE // count)
    sizes = (min(step, RESAMPLES - start) for start in range(0, RESAMPLES, step))
    picks = (random.integers(count, size=(size, count)) for size in sizes)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.concatenate([statistic(*(s[pick] for s in samples)) for pick in picks])


def bootstrap(
    name: str, statistic: Statistic, samples: list[np.ndarray], seed: int
) -> dict[str, float | None]:
    """Return the columns `name`, `name_low` and `name_high`, with a percentile interval."""
    count, columns = len(samples[0]), dict.fromkeys([name, f"{name}_low", f"{name}_high"])
    with np.errstate(invalid="ignore", divide="ignore"):
        if count == 0 or np.isnan(estimate := statistic(*samples)):
            return columns
    if count == 1:
        return columns | {name: float(estimate)}
    low, high = np.nanpercentile(resample(statistic, samples, seed), [2.5, 97.5])
    # A skewed statistic's estimate can lie outside the percentiles.
    ends = np.fmin(low, estimate), np.fmax(high, estimate)
    return dict(zip(columns, map(float, [estimate, *ends]), strict=True))


def mean(values: np.ndarray) -> np.ndarray:
    return np.asarray(values.mean(-1))


def student_quantile(degrees_of_freedom: float, level: float) -> float:
    from scipy.special import stdtrit  # It is slow to import, and planning does not need it.

    return float(stdtrit(degrees_of_freedom, level))
