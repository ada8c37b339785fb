"""Shares and ratios, with their intervals."""

import math
from statistics import NormalDist
from typing import SupportsFloat

import numpy as np
import polars as pl

from rashisa.stats.intervals import bootstrap


def wilson(hits: float, total: float, error_rate: float = 0.05) -> tuple[float, float]:
    """Return Wilson's interval.

    statsmodels has it too, but takes longer to import than most jobs.
    """
    z, share = NormalDist().inv_cdf(1 - error_rate / 2), hits / total
    centre = (hits + z**2 / 2) / (total + z**2)
    half = z * math.sqrt(max(0.0, hits * (1 - share)) + z**2 / 4) / (total + z**2)
    # Rounding can leave the lower end of a share of 0 just above it.
    return max(0.0, min(centre - half, share)), min(1.0, max(centre + half, share))


def share_variance(share: float, total: float) -> float:
    """Return a share's variance, with two hits and two misses added (Agresti and Coull).

    Without them, a share of 0 or 1 would have no error.
    """
    smoothed = (share * total + 2) / (total + 4)
    return smoothed * (1 - smoothed) / (total + 4)


def share_columns(name: str, hits: SupportsFloat, total: int) -> dict[str, float | None]:
    """The columns `name`, `name_low` and `name_high`, by Wilson's 95% interval."""
    columns = [name, f"{name}_low", f"{name}_high"]
    if not total:
        return dict.fromkeys(columns)
    return dict(zip(columns, [float(hits) / total, *wilson(float(hits), total)], strict=True))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.asarray(above.sum(-1) / below.sum(-1))


def ratio_columns(
    name: str, above: pl.Series, below: pl.Series, seed: int
) -> dict[str, float | None]:
    """Return the ratio of two sums, with a bootstrap interval. Each value is one document's."""
    return bootstrap(name, ratio, [above.to_numpy(), below.to_numpy()], seed)


def part_columns(
    name: str, part: pl.Series, whole: pl.Series, seed: int
) -> dict[str, float | None]:
    """Return the share `part / whole`, with a bootstrap interval over documents.

    Every resample of a share of 0 or 1 is the same, so such a share gets Wilson's interval.
    """
    documents = int((whole > 0).sum())
    if documents and part.sum() in {0, whole.sum()}:
        return share_columns(name, documents * bool(part.sum()), documents)
    return ratio_columns(name, part, whole, seed)
