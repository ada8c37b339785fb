"""Each word's times, as tuning learns them."""

import polars as pl

from rashisa.reading.corpus import WORD
from rashisa.reading.regression import Regression


def for_a_head(
    words: pl.DataFrame, rows: pl.DataFrame, measure: str, average_readers: bool, skips: bool
) -> pl.DataFrame:
    """Give each word a list: of its mean time, or of each reader's time. Skips count as 0."""
    time = pl.col(measure)
    # A word that nobody has a time for teaches nothing, however that was written.
    known = (time.max().over("word") if skips else time) > 0
    rows = rows.select("subj", *WORD, pl.when(known).then(time))
    grid = words.join(rows.select("article", "subj").unique(), "article", "left")
    grid = grid.join(rows, [*WORD, "subj"], "left").sort(*WORD, "subj")
    value = time.mean().implode() if average_readers else time
    return grid.group_by(words.columns, maintain_order=True).agg(times=value)


def for_direct_tuning(words: pl.DataFrame, rows: pl.DataFrame, measure: str) -> pl.DataFrame:
    """Give each word of the regression its mean log time, its readers, and its `baseline`."""
    regression, time = Regression(rows, measure), pl.col(measure)
    # Which readers skip a word varies, so each one's own pace is taken out first.
    paced = regression.rows.with_columns(time - time.mean().over("subj"))
    baseline = pl.concat_list(pl.col(regression.predictors).cast(pl.Float64).mean())
    means = paced.group_by(WORD).agg(log_time=time.mean(), readers=pl.len(), baseline=baseline)
    return words.join(means, WORD, "left", maintain_order="left")
