"""How well any model could correlate with figures as noisy as people's."""

import numpy as np

from rashisa.stats.correlation import pearson

SPLITS = 200


def ceiling(correct: np.ndarray, answers: np.ndarray, seed: int) -> float | None:
    """sqrt(2r / (1 + r)), where r correlates two random halves of each item's answers."""
    correct, answers = correct[answers > 1].astype(int), answers[answers > 1].astype(int)
    if len(answers) < 3:
        return None
    half, random = answers // 2, np.random.default_rng(seed)
    in_half = random.hypergeometric(correct, answers - correct, half, (SPLITS, len(half)))
    correlations = pearson(in_half / half, (correct - in_half) / (answers - half))
    if np.isnan(correlations).all():
        return None
    r = max(0.0, float(np.nanmean(correlations)))
    return float(np.sqrt(2 * r / (1 + r)))
