from pathlib import Path

import polars as pl

from rashisa.negation.evaluation import scores
from rashisa.report.tables import with_origin, write_table


def main(predictions: list[Path], origin: str, seed: int, table: Path) -> None:
    write_table(with_origin(scores(pl.read_parquet(predictions), seed), origin), table)
