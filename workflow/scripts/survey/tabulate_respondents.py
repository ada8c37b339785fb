from pathlib import Path

import polars as pl

from rashisa.report.tables import with_origin, write_table


def main(counts: Path, origin: str, table: Path) -> None:
    write_table(with_origin(pl.read_parquet(counts), origin), table)
