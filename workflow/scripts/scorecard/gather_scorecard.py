from pathlib import Path

import polars as pl

from rashisa.report.figures import write_figures
from rashisa.report.tables import write_table
from rashisa.scorecard import figures, tables


def main(
    measures: list[Path],
    measured: list[tuple[str, str]],
    entries: list[tables.Entry],
    table: Path,
    paired: Path | None = None,
    **files: Path,
) -> None:
    rows = tables.gathered(
        entries, dict(zip(measured, map(pl.read_parquet, measures), strict=True))
    )
    write_table(rows.select(*tables.COLUMNS), table)
    if paired:
        write_table(tables.differences(rows), paired)
    write_figures(files, scorecard=figures.scorecard_figure(rows))
    if "curves_png" in files:
        write_figures(files, curves=figures.curves_figure(rows))
