from pathlib import Path

import polars as pl

from rashisa.report.tables import with_origin, write_table
from rashisa.style.tables import accuracy_table


def main(control: Path, runs: list[Path], origin: str, table: Path) -> None:
    write_table(with_origin(accuracy_table(pl.read_parquet([*runs, control])), origin), table)
