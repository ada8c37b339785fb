"""Measure the distance between each estimated distribution and the true one."""

import numpy as np
import polars as pl
from scipy.special import entr

MEASURES = ["l2", "entropy", "jensen_shannon", "wasserstein"]


def completed(mass: np.ndarray) -> np.ndarray:
    """Spread the share of unreadable output evenly over the options, so that the sum is 1."""
    return np.asarray(mass + (1 - mass.sum(-1, keepdims=True)).clip(min=0) / mass.shape[-1])


def _entropy_in_bits(shares: np.ndarray) -> np.ndarray:
    return np.asarray(entr(shares).sum(1) / np.log(2))


def _measures(mass: np.ndarray, truth: np.ndarray) -> dict[str, np.ndarray]:
    shares, options, parsed = completed(mass), mass.shape[1], mass.sum(1).clip(max=1)
    divergence = (
        _entropy_in_bits((shares + truth) / 2)
        - (_entropy_in_bits(shares) + _entropy_in_bits(truth)) / 2
    )
    alone = mass / np.where(parsed > 0, parsed, 1)[:, None]
    return {
        "l2": np.linalg.norm(shares - truth, axis=1),
        "entropy": _entropy_in_bits(shares) / np.log2(options),
        "jensen_shannon": np.sqrt(divergence.clip(min=0)),
        # The options are treated as evenly spaced points from 0 to 1.
        "wasserstein": np.abs((shares - truth).cumsum(1)).sum(1) / (options - 1),
        "unparsed": (1 - parsed).round(12),
        "parsed_l2_sum": parsed * np.linalg.norm(alone - truth, axis=1),
    }


def by_cell(estimates: pl.DataFrame, truths: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """Average the measures over each cell's seen questions, and over its unseen questions."""
    rows = estimates.join(
        truths.select("cell", "question", "role", "seen", "truth"),
        ["cell", "question"],
        validate="m:1",
        maintain_order="left",
    )
    parts = []
    for (options,), group in rows.group_by(pl.col("truth").list.len(), maintain_order=True):
        mass, truth = (group[name].list.to_array(options).to_numpy() for name in ("mass", "truth"))
        parts.append(group.with_columns(**_measures(mass, truth)))
    questions = pl.when("seen").then(pl.lit("seen")).otherwise(pl.lit("unseen")).alias("questions")
    return (
        pl.concat(parts)
        .group_by(*key, "role", questions, "cell", maintain_order=True)
        .agg(pl.len().alias("n"), pl.mean(*MEASURES, "unparsed", "parsed_l2_sum"))
    )
