"""Table 2 of the paper, and the same comparison over all articles."""

import json
from typing import Any

import numpy as np
import polars as pl

from rashisa.reading.evidence import GAIN, SHARE, Evidence, difference_columns, estimate_columns
from rashisa.reading.runs import CONTROLS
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


def _evidence(runs: pl.DataFrame, column: str) -> dict[tuple[Any, ...], list[Evidence]]:
    """Return the runs' evidence for each condition and measure, ordered by seed."""
    return {
        key: [Evidence(**json.loads(text)) for text in group.sort("seed")[column].drop_nulls()]
        for key, group in runs.partition_by(KEY, as_dict=True).items()
    }


def _across_words(runs: list[Evidence]) -> dict[str, Any]:
    if not runs:
        return dict.fromkeys([GAIN, SHARE, "unit"])
    return estimate_columns(GAIN, runs) | estimate_columns(SHARE, runs) | {"unit": runs[0].unit}


def _beside(table: pl.DataFrame, rows: list[dict[str, Any]]) -> pl.DataFrame:
    return table.hstack(pl.DataFrame(rows, infer_schema_length=None))


def loglik_table(runs: pl.DataFrame) -> pl.DataFrame:
    """Make the paper's Table 2, which uses only the first fold's test articles."""
    table = _over_seeds(runs.with_columns(n="test_n", delta_loglik="test_delta_loglik"))
    found = _evidence(runs, "test_evidence")
    return _beside(table, [_across_words(found[key]) for key in table.select(KEY).rows()])


def paired_difference(tuned: np.ndarray, untuned: np.ndarray, seed: int) -> dict[str, float]:
    """Return the gain over `untuned`, with a bootstrap interval over seeds and articles.

    `tuned` has the shape (seeds, articles).
    """
    differences, random = tuned - untuned, np.random.default_rng(seed)
    seeds, articles = (
        random.multinomial(n, np.full(n, 1 / n), RESAMPLES) for n in differences.shape
    )
    resampled = np.einsum("rs,sa,ra->r", seeds, differences, articles) / len(differences)
    low, high = np.percentile(resampled, [2.5, 97.5])
    mean = differences.sum(1).mean()
    return {
        "difference": mean,
        "difference_low": min(low, mean),
        "difference_high": max(high, mean),
    }


def crossvalidated_table(runs: pl.DataFrame, seed: int) -> pl.DataFrame:
    gains = pl.mean("unseen_rows_delta_loglik", "spillover_delta_loglik", "curved_delta_loglik")
    others = pl.mean("perplexity", "head_mse", "mean_mse"), pl.first("note").replace("", None)
    table = _over_seeds(runs, pl.col("by_article"), gains, *others)
    untuned = dict(runs.filter(condition="untuned").select("measure", "by_article").rows())
    found, rows = _evidence(runs, "evidence"), []
    for condition, measure, by_article in table.select(*KEY, "by_article").rows():
        own = found[condition, measure]
        row = paired_difference(np.array(by_article), np.array(untuned[measure]), seed)
        gaps = difference_columns("by_word_difference", GAIN, own, found["untuned", measure])
        gaps["control_difference"] = None
        if control := found.get((CONTROLS.get(condition), measure)):
            gaps |= difference_columns("control_difference", GAIN, own, control)
        rows.append(row | _across_words(own) | gaps)
    return _beside(table.drop("by_article"), rows)
