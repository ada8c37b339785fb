"""Simulated out-of-fold ΔLogLik of each condition, article by article."""

import numpy as np
import polars as pl
from power_setup import SETTINGS, Tables, World, published

READING, ARTICLES = SETTINGS.reading, 20
# The paper's sums are over its 217 test segments, and ours are over all of its 1,478.
TO_WHOLE_CORPUS = 1478 / 217
# Both are measured on Provo. docs/claims.md says how.
ARTICLE_DEVIATION, ARTICLE_SKEWNESS = 0.34, -1.5
FAR_APART = {"text_only": 100, "eye_track": 100, "multi_task": 200}


def _articles(random: np.random.Generator) -> np.ndarray:
    """Draw article effects with mean zero.

    A few are far below zero, the hard case for Student's t.
    """
    shape = 4 / ARTICLE_SKEWNESS**2
    return ARTICLE_DEVIATION * (shape - random.gamma(shape, size=ARTICLES)) / shape**0.5


def simulate(world: World) -> Tables:
    """Simulate the fits.

    A gain that all conditions share on an article cancels, and is left out.
    """
    rows = []
    for row in published("reading", "loglik"):
        condition, (mean, _, deviation) = row["condition"], row["delta_loglik"].partition(" ± ")
        paper = TO_WHOLE_CORPUS * float(mean)
        total = {"paper": paper, "bound": 0, "inside": FAR_APART.get(condition, 0)}[world.truth]
        if condition == "untuned":
            rows.append((condition, row["measure"], "", [total / ARTICLES] * ARTICLES))
            continue
        by_article = total / ARTICLES + _articles(world.random)
        for seed in READING.seeds:
            luck = world.random.normal(0, TO_WHOLE_CORPUS * float(deviation) * world.seed_scale)
            own = by_article + luck / ARTICLES
            rows.append((condition, row["measure"], str(seed), own.tolist()))
    names = ["condition", "measure", "seed", "by_unit"]
    fits = pl.DataFrame(rows, names, orient="row")
    # A claim treats each article's value as an estimate for the whole corpus.
    return {"fits": fits.with_columns(pl.col("by_unit") * ARTICLES, head_mse=0.0, mean_mse=1.0)}
