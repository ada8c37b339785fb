"""Table 2 of the paper, and the tables that help to interpret it."""

from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.report.tables import ORIGIN, stacked
from rashisa.stats.shares import share_columns

FEATURES_SHOWN = 10


def by_model(files: list[Path], labels: Labels, models: dict[str, str]) -> pl.DataFrame:
    """Each file's rows with their corpus, and its model. `models` has those of the trained ones."""
    return stacked(files, labels).with_columns(model=pl.col("corpus").replace(models))


def accuracy_table(runs: pl.DataFrame, *names: str) -> pl.DataFrame:
    """The mean over seeds and repeats for each of `names`, with Wilson's interval for one run.

    Repeats reuse the same sentences, so they do not narrow the interval.
    """
    table = runs.group_by(*names, "sentences_per_sample", "features", maintain_order=True).agg(
        pl.col("samples", "units").min(), pl.len().alias("runs"), pl.col("accuracy").mean()
    )
    shares = [share_columns("accuracy", a * n, n) for a, n in table["accuracy", "units"].rows()]
    return table.drop("accuracy").hstack(pl.DataFrame(shares))


def importance_table(runs: pl.DataFrame) -> pl.DataFrame:
    """Each model's most important values. A value that one seed never wrote counts as 0 there."""
    runs = runs.rename({"share_a": "human_share", "share_b": "model_share"})
    seeds = pl.col("corpus").n_unique().over("model")
    means = runs.with_columns(pl.col("importance", "human_share", "model_share") / seeds)
    summed = means.group_by("model", "features", "value", maintain_order=True).agg(
        pl.sum("importance", "human_share", "model_share")
    )
    return summed.filter(
        pl.col("importance").rank("ordinal", descending=True).over("model") <= FEATURES_SHOWN
    ).sort("model", "importance", descending=[False, True])


def copy_table(texts: pl.DataFrame, training: pl.Series) -> pl.DataFrame:
    """Count the sentences that are in the training data, since a copy would look human."""
    copied = texts.group_by("model", maintain_order=True).agg(
        sentences=pl.len(), copied=pl.col("text").is_in(training.implode()).sum()
    )
    shares = [share_columns("copied", hits, total) for total, hits in copied.drop("model").rows()]
    return copied.drop("copied").hstack(pl.DataFrame(shares))


def with_origins(
    table: pl.DataFrame, origins: dict[str, str | None], reference: str
) -> pl.DataFrame:
    """A row rests on the data behind both of its corpora. `origins` has that of each corpus.

    A hub model's corpus has None, since it is written during the run and rests on no data.
    The second corpus is `reference`, unless the table has a column `against`.
    """
    seconds = table["against"] if "against" in table else [reference] * len(table)
    both = [
        " against ".join(dict.fromkeys(filter(None, [origins[second], origins[first]])))
        or "model-written"
        for first, second in zip(table["model"], seconds, strict=True)
    ]
    return table.with_columns(pl.Series(ORIGIN, both, pl.String))
