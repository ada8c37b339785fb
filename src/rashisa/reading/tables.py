"""Table 2 of the paper, and the same comparison over all articles."""

import numpy as np
import polars as pl

from rashisa.stats.intervals import RESAMPLES

KEY = ["condition", "measure"]


def _over_seeds(runs: pl.DataFrame, *others: pl.Expr) -> pl.DataFrame:
    delta = pl.col("delta_loglik")
    return runs.group_by(KEY, maintain_order=True).agg(
        pl.col("n").first(),
        pl.len().alias("seeds"),
        delta.mean(),
        delta.std().alias("delta_loglik_sd"),
        (delta / pl.col("n")).mean().alias("delta_loglik_per_row"),
        *others,
    )


def loglik_table(runs: pl.DataFrame) -> pl.DataFrame:
    """On the first fold's test articles, as the paper has it."""
    return _over_seeds(runs.with_columns(n="test_n", delta_loglik="test_delta_loglik"))


def paired_difference(tuned: np.ndarray, untuned: np.ndarray, seed: int) -> dict[str, float]:
    """`tuned` is (seeds, articles). The interval resamples both."""
    differences, random = tuned - untuned, np.random.default_rng(seed)
    seeds, articles = (
        random.multinomial(n, np.full(n, 1 / n), RESAMPLES) for n in differences.shape
    )
    resampled = np.einsum("rs,sa,ra->r", seeds, differences, articles) / len(differences)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"difference": differences.sum(1).mean(), "difference_low": low, "difference_high": high}


def crossvalidated_table(runs: pl.DataFrame, seed: int) -> pl.DataFrame:
    means = pl.mean(
        "unseen_rows_delta_loglik", "spillover_delta_loglik", "perplexity", "head_mse", "mean_mse"
    )
    table = _over_seeds(runs, pl.col("by_article"), means)
    untuned = dict(runs.filter(condition="untuned").select("measure", "by_article").rows())
    differences = [
        paired_difference(np.array(by_article), np.array(untuned[measure]), seed)
        for measure, by_article in table.select("measure", "by_article").rows()
    ]
    return table.drop("by_article").hstack(pl.DataFrame(differences))
