from pathlib import Path

import polars as pl

from rashisa.reading.regression import delta_loglik
from rashisa.report.tables import with_origin, write_table


def main(
    times: Path, surprisals: list[Path], measures: list[str], origin: str, table: Path
) -> None:
    rows = pl.read_parquet(times)
    fits = [
        {"model": file.stem} | delta_loglik(rows, pl.read_parquet(file), measure)
        for file in surprisals
        for measure in measures
    ]
    write_table(with_origin(pl.DataFrame(fits), origin), table)
