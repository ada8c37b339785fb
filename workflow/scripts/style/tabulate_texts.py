from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.report.tables import stacked, write_table


def main(counts: list[Path], labels: Labels, origins: dict[str, str], table: Path) -> None:
    rows = stacked(counts, labels)
    write_table(rows.with_columns(origin=pl.col("name").replace_strict(origins)), table)
