from pathlib import Path

import polars as pl

from rashisa.report.tables import with_origin, write_table
from rashisa.survey.tables import distance_table


def main(answers: Path, replies: list[Path], seed: int, table: Path) -> None:
    distance = distance_table(pl.read_parquet(answers), pl.read_parquet(replies), seed)
    write_table(with_origin(distance, "simulated"), table)
