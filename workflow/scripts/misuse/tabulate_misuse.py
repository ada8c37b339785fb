from pathlib import Path

import polars as pl

from rashisa.misuse import tables
from rashisa.report.tables import with_origin, write_table


def main(pairs: Path, scores: list[Path], seed: int, item_table: Path, alignment: Path) -> None:
    scored = pl.concat(
        pl.read_parquet(file).with_columns(model=pl.lit(file.stem), tuning=pl.lit("none"))
        for file in scores
    )
    items = with_origin(pl.read_parquet(pairs), "people, in model-written sentences")
    by_pair = tables.item_table(items, scored)
    write_table(by_pair, item_table)
    write_table(tables.alignment_table(by_pair, seed), alignment)
