from pathlib import Path

import polars as pl

from rashisa.report.tables import write_table


def main(counts: list[Path], table: Path) -> None:
    write_table(pl.concat(map(pl.read_parquet, counts), how="diagonal_relaxed"), table)
