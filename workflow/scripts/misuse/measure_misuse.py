from pathlib import Path

import polars as pl

from rashisa.misuse.scorecard import correlation
from rashisa.stats.measures import measure_table


def main(pairs: Path, scores: Path, seed: int, measures: Path) -> None:
    scored = pl.read_parquet(scores)
    pl.concat(
        measure_table([correlation(items, scored, seed)], items["origin"][0])
        for items in pl.read_parquet(pairs).partition_by("item_set")
    ).write_parquet(measures)
