"""A ratio of two totals, with an interval that resamples documents."""

import numpy as np
import polars as pl

from rashisa.stats.intervals import bootstrap


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.asarray(above.sum(-1) / below.sum(-1))


def ratio_columns(
    name: str, above: pl.Series, below: pl.Series, seed: int
) -> dict[str, float | None]:
    """Each series has one value a document."""
    return bootstrap(name, _ratio, [above.to_numpy(), below.to_numpy()], seed)
