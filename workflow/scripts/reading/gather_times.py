from pathlib import Path

import polars as pl

from rashisa.reading.settings import ANY_MEASURE
from rashisa.reading.word_times import for_a_head, for_direct_tuning


def main(
    words: Path,
    times: Path,
    measure: str,
    is_direct: bool,
    average_readers: bool,
    skips: bool,
    timed: Path,
) -> None:
    text, rows = pl.read_parquet(words), pl.read_parquet(times)
    if measure == ANY_MEASURE:  # Text-only runs get no times, so a change of times re-runs none.
        text.with_columns(times=pl.lit([0.0])).write_parquet(timed)
    elif is_direct:
        for_direct_tuning(text, rows, measure).write_parquet(timed)
    else:
        for_a_head(text, rows, measure, average_readers, skips).write_parquet(timed)
