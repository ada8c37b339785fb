from pathlib import Path

import polars as pl

from rashisa.report.tables import with_origin, write_table
from rashisa.survey.tables import baseline_table


def main(answers: Path, asked: Path, seed: int, table: Path) -> None:
    baselines = baseline_table(pl.read_parquet(answers), pl.read_parquet(asked), seed)
    write_table(with_origin(baselines, "simulated"), table)
