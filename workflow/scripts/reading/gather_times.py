from pathlib import Path

import polars as pl

from rashisa.reading.corpus import WORD


def main(words: Path, times: Path, measure: str, average_readers: bool, timed: Path) -> None:
    """Give each word a list: of its mean time, skips counting as 0, or of each reader's time."""
    text, rows = pl.read_parquet(words), pl.read_parquet(times)
    if measure not in rows.columns:  # the text-only runs, which no change of times should reach
        text.with_columns(times=pl.lit([0.0])).write_parquet(timed)
        return
    grid = text.join(rows.select("article", "subj").unique(), "article", "left")
    grid = grid.join(rows, [*WORD, "subj"], "left").sort(*WORD, "subj")
    value = pl.col(measure).mean().implode() if average_readers else pl.col(measure)
    grid.group_by(*WORD, "surface", maintain_order=True).agg(times=value).write_parquet(timed)
