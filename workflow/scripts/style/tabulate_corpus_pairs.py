from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.report.tables import write_table
from rashisa.style.tables import accuracy_table, by_model, with_origins


def main(
    runs: list[Path],
    labels: Labels,
    models: dict[str, str],
    origins: dict[str, str | None],
    table: Path,
) -> None:
    rows = by_model(runs, labels, models).with_columns(pl.col("against").replace(models))
    write_table(with_origins(accuracy_table(rows, "model", "against"), origins, ""), table)
