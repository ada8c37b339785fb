"""How a final table is written."""

from pathlib import Path

import polars as pl

ORIGIN = "origin"
"""The column that says whether a row rests on people's data, a model's, or a simulation."""
FORMULA_START = r"^[=+\-@\t\r]"


def with_origin(table: pl.DataFrame, origin: str) -> pl.DataFrame:
    return table.with_columns(pl.lit(origin).alias(ORIGIN))


def stacked(files: list[Path], key: str) -> pl.DataFrame:
    """The rows of several Parquet files, each led by its file's name."""
    parts = (pl.read_parquet(file).select(pl.lit(file.stem).alias(key), pl.all()) for file in files)
    return pl.concat(parts, how="diagonal_relaxed")


def write_table(table: pl.DataFrame, path: Path) -> None:
    """Tidy and unrounded. Text that a spreadsheet would run as a formula gets a leading quote."""
    if ORIGIN not in table.columns:
        raise ValueError(f"{path.name} does not say where its data came from.")
    ordered = table.select(pl.exclude(ORIGIN), ORIGIN)
    ordered.with_columns(pl.col(pl.String).str.replace(FORMULA_START, "'$0")).write_csv(path)
