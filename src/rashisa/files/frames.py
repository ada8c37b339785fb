"""A table that is given to one of the library's calls, as a polars frame."""

from collections.abc import Collection, Sequence
from typing import Any

import polars as pl

from rashisa.jobs.errors import InputError


def frame_of(
    rows: Any, name: str, columns: Sequence[str], optional: Collection[str] = ()
) -> pl.DataFrame:
    """From a polars or pandas frame, a dict of columns, or a list of dicts or of tuples.

    A tuple's values are in the order of `columns`. Other columns are kept. `name` is for messages.
    """
    if isinstance(rows, list | tuple):
        if any(isinstance(row, str) for row in rows):
            raise InputError(f"{name} must be a list of rows, such as [({', '.join(columns)})].")
        rows = [
            row if isinstance(row, dict) else dict(zip(columns, row, strict=False)) for row in rows
        ]
    try:
        table = pl.DataFrame(rows, infer_schema_length=None)
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from None
    if table.is_empty():
        raise InputError(f"{name} has no rows.")
    for column in (column for column in columns if column not in optional):
        if column not in table.columns:
            raise InputError(f"{name} has no column {column}. It has: {', '.join(table.columns)}")
        if table[column].has_nulls():
            raise InputError(
                f"{name}, row {table[column].is_null().arg_true()[0] + 1}: no {column}"
            )
    return table
