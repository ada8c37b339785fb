"""Correlations along the last axis, so that a bootstrap computes thousands at once."""

import numpy as np


def pearson(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return Pearson's r, or NaN where either side is constant."""
    varies = (np.ptp(first, axis=-1) > 0) & (np.ptp(second, axis=-1) > 0)
    first, second = (side - side.mean(-1, keepdims=True) for side in (first, second))
    spread = np.sqrt((first**2).sum(-1) * (second**2).sum(-1))
    return np.asarray((first * second).sum(-1) / np.where(varies, spread, np.nan))


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    from scipy.stats import rankdata  # It takes a second to import, and planning does not need it.

    return pearson(rankdata(first, axis=-1), rankdata(second, axis=-1))
