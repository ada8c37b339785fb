"""How a final table is written."""

from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels

ORIGIN = "origin"
"""The column that says whether a row rests on people's data, a model's, or a simulation."""
FORMULA_START = r"'*[=+\-@\t\r]"  # with quotes of its own, so that the guard can be undone


def with_origin(table: pl.DataFrame, origin: str) -> pl.DataFrame:
    return table.with_columns(pl.lit(origin).alias(ORIGIN))


def stacked(files: list[Path], labels: Labels) -> pl.DataFrame:
    """The rows of several Parquet files, each led by the wildcards of the job that wrote it."""
    parts = (
        pl.read_parquet(file).select(
            *(pl.lit(v).alias(n) for n, v in labels[file].items()), pl.all()
        )
        for file in files
    )
    return pl.concat(parts, how="diagonal_relaxed")


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Text that a spreadsheet would run as a formula gets a leading quote."""
    table.with_columns(pl.col(pl.String).str.replace(f"^{FORMULA_START}", "'$0")).write_csv(path)


def read_result(path: Path) -> pl.DataFrame:
    """A table that `write_table` wrote, as the text that it was given."""
    table = pl.read_csv(path, infer_schema=False, glob=False)
    return table.with_columns(pl.all().str.replace(f"^'({FORMULA_START})", "$1"))


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Tidy and unrounded."""
    if ORIGIN not in table.columns:
        raise ValueError(f"{path.name} does not say where its data came from.")
    write_csv(table.select(pl.exclude(ORIGIN), ORIGIN), path)
