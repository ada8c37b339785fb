"""Table 2 of the paper, and what helps to read it."""

from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.report.tables import ORIGIN, stacked
from rashisa.stats.shares import share_columns

TELLTALES = 10


def by_model(files: list[Path], labels: Labels, models: dict[str, str]) -> pl.DataFrame:
    """Each file's rows with their corpus, and its model. `models` has those of the trained ones."""
    return stacked(files, labels).with_columns(model=pl.col("corpus").replace(models))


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


def telltale_table(runs: pl.DataFrame) -> pl.DataFrame:
    """The values that most give each model away. One that a seed never wrote counts as 0 there."""
    seeds = pl.col("corpus").n_unique().over("model")
    means = runs.with_columns(pl.col("importance", "human_share", "model_share") / seeds)
    summed = means.group_by("model", "features", "value", maintain_order=True).agg(
        pl.sum("importance", "human_share", "model_share")
    )
    return summed.filter(
        pl.col("importance").rank("ordinal", descending=True).over("model") <= TELLTALES
    ).sort("model", "importance", descending=[False, True])


def copy_table(texts: pl.DataFrame, training: pl.Series) -> pl.DataFrame:
    """Copying passes for style, so count the sentences that stand in the training data."""
    copied = texts.group_by("model", maintain_order=True).agg(
        sentences=pl.len(), copied=pl.col("text").is_in(training.implode()).sum()
    )
    shares = [share_columns("copied", hits, total) for total, hits in copied.drop("model").rows()]
    return copied.drop("copied").hstack(pl.DataFrame(shares))


def with_origins(table: pl.DataFrame, treebank: str, texts: dict[str, str]) -> pl.DataFrame:
    """A row about one of the user's texts rests on that text as well as on the treebank."""
    both = {name: f"{treebank} against {own}" for name, own in texts.items()}
    origin = pl.col("model").replace_strict(both, default=treebank, return_dtype=pl.String)
    return table.with_columns(origin.alias(ORIGIN))
