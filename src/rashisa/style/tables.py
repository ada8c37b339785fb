"""Table 2 of the paper, with the human-against-human control."""

import polars as pl

from rashisa.stats.shares import share_columns


def accuracy_table(runs: pl.DataFrame) -> pl.DataFrame:
    """The mean over seeds and repeats, with Wilson's interval for the samples of one run.

    Repeats reuse sentences, so they do not narrow the interval.
    """
    table = runs.group_by("model", "sentences_per_sample", "features", maintain_order=True).agg(
        pl.col("samples").min(), pl.len().alias("runs"), pl.col("accuracy").mean()
    )
    shares = [
        share_columns("accuracy", a * n, n) for a, n in table.select("accuracy", "samples").rows()
    ]
    return table.drop("accuracy").hstack(pl.DataFrame(shares))
