from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.reading.regression import Regression
from rashisa.report.tables import with_origin, write_table


def main(
    times: Path,
    surprisals: list[Path],
    labels: Labels,
    measures: list[str],
    origin: str,
    table: Path,
) -> None:
    regressions = [Regression(pl.read_parquet(times), measure) for measure in measures]
    fits = [
        {"model": labels[file]["model"]} | regression.summary(pl.read_parquet(file))
        for file in surprisals
        for regression in regressions
    ]
    write_table(with_origin(pl.DataFrame(fits), origin), table)
