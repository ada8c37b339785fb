"""Prepare each word's reading times as targets for tuning."""

import polars as pl

from rashisa.reading.corpus import WORD
from rashisa.reading.regression import Regression


def for_a_head(
    words: pl.DataFrame, rows: pl.DataFrame, measure: str, average_readers: bool, skips: bool
) -> pl.DataFrame:
    """Give each word a list that holds its mean time, or each reader's time. Skips count as 0."""
    time = pl.col(measure)
    # A word for which no reader has a time gets no target, whether the file has 0 or nothing.
    known = (time.max().over("word") if skips else time) > 0
    rows = rows.select("subj", *WORD, pl.when(known).then(time))
    grid = words.join(rows.select("article", "subj").unique(), "article", "left")
    grid = grid.join(rows, [*WORD, "subj"], "left").sort(*WORD, "subj")
    value = time.mean().implode() if average_readers else time
    return grid.group_by(words.columns, maintain_order=True).agg(times=value)


def for_direct_tuning(words: pl.DataFrame, rows: pl.DataFrame, measure: str) -> pl.DataFrame:
    """Give each word its mean log time, its number of readers and its `baseline` predictors."""
    regression, time = Regression(rows, measure), pl.col(measure)
    # Different readers skip different words, so subtract each reader's own mean first.
    paced = regression.rows.with_columns(time - time.mean().over("subj"))
    baseline = pl.concat_list(pl.col(regression.predictors).cast(pl.Float64).mean())
    means = paced.group_by(WORD).agg(log_time=time.mean(), readers=pl.len(), baseline=baseline)
    return words.join(means, WORD, "left", maintain_order="left")
