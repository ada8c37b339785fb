"""Leave-one-out statistics along the last axis, and the jackknife's standard error."""

import math

import numpy as np

ROUNDING = 1e-9


def mean_without_each(values: np.ndarray) -> np.ndarray:
    return np.asarray((values.sum(-1, keepdims=True) - values) / max(1, values.shape[-1] - 1))


def ratio_without_each(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.asarray(mean_without_each(above) / mean_without_each(below))


def pearson_without_each(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return Pearson's r without each item, or NaN where either side is then constant."""
    first, second = (side - side.mean(-1, keepdims=True) for side in (first, second))
    count = first.shape[-1]

    def scatter(products: np.ndarray) -> np.ndarray:
        return np.asarray(products.sum(-1, keepdims=True) - products * count / max(1, count - 1))

    def spread(side: np.ndarray) -> np.ndarray:
        left = scatter(squares := side**2)
        return np.where(left > ROUNDING * squares.sum(-1, keepdims=True), left, np.nan)

    return np.asarray(scatter(first * second) / np.sqrt(spread(first) * spread(second)))


def standard_error(without_each: np.ndarray) -> float:
    return math.sqrt((len(without_each) - 1) * without_each.var())


def pseudo_values(estimate: float, without_each: np.ndarray) -> list[float]:
    """Return one pseudo-value for each item.

    Their mean is the estimate, and the standard error of that mean is the jackknife's.
    """
    return [*map(float, estimate + (len(without_each) - 1) * (without_each.mean() - without_each))]
