"""Table 2 of the paper, with the human-against-human control."""

import polars as pl
from statsmodels.stats.proportion import proportion_confint


def accuracy_table(runs: pl.DataFrame) -> pl.DataFrame:
    """The mean over seeds and repeats, with Wilson's interval for the samples of one run.

    Repeats reuse sentences, so they do not narrow the interval.
    """
    table = runs.group_by("model", "sentences_per_sample", "features", maintain_order=True).agg(
        pl.col("samples").min(), pl.len().alias("runs"), pl.col("accuracy").mean()
    )
    samples = table["samples"].to_numpy()
    low, high = proportion_confint(table["accuracy"].to_numpy() * samples, samples, method="wilson")
    return table.with_columns(accuracy_low=low, accuracy_high=high)
