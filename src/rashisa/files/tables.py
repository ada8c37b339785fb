"""The one reader of the tables that users bring."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.batches import in_frames
from rashisa.files.rows import UNREADABLE, Rows, readings
from rashisa.jobs.errors import InputError

TABLES = (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".xlsx")
ROW = "row"
"""The added column that holds each row's number in its file, for messages."""
HEADER_WITHIN_ROWS = 20
ROWS_IN_A_MESSAGE = 10
NO_NUMBER = [".", "NA"]  # as Data Viewer and R write it
BOOLEANS = {"0": False, "1": True, "false": False, "true": True}

Columns = Mapping[str, type[pl.DataType]]


def plain(name: str | None) -> str:
    """A header or a label, without what differs by how it was typed."""
    return unicodedata.normalize("NFKC", name or "").strip().casefold()


def _body(path: Path, rows: Rows, first: int, width: int, places: list[int]) -> Iterator[list[Any]]:
    """Each row that is not empty: its number, and its cells at these places."""
    for number, row in enumerate(rows, first):
        if any(row[width:]):
            raise InputError(f"{path}, row {number}: more cells than the header has")
        if any(cell and cell.strip() for cell in row):
            yield [number, *(row[at] if at < len(row) else "" for at in places)]


def _cells(
    path: Path, wanted: list[str], optional: Sequence[str], encoding: str | None
) -> pl.DataFrame:
    """The wanted columns as text, from the rows below the header."""
    required = [name for name in wanted if name not in optional]
    nearest: list[tuple[list[str], list[str]]] = []
    for rows in readings(path, encoding):
        for header_row, cells in enumerate(islice(rows, HEADER_WITHIN_ROWS), 1):
            header = [plain(cell) for cell in cells]
            absent = [name for name in required if plain(name) not in header]
            if absent:
                nearest.append((absent, [cell[:30] for cell in cells if cell]))
                continue
            names = [name for name in wanted if plain(name) in header]
            if twice := [name for name in names if header.count(plain(name)) > 1]:
                raise InputError(f"{path}, row {header_row}: two columns are named {twice[0]}")
            places = [header.index(plain(name)) for name in names]
            body = _body(path, rows, header_row + 1, len(header), places)
            schema = {ROW: pl.Int64, **dict.fromkeys(names, pl.String)}
            return pl.concat(in_frames(body, schema), rechunk=True)
    missing, found = min(nearest, key=lambda n: (len(n[0]), -len(n[1])), default=(required, []))
    raise InputError(f"{path} has no column {', '.join(missing)}. It has: {', '.join(found[:20])}")


def _parsed(name: str, kind: type[pl.DataType]) -> pl.Expr:
    """Null where a cell is empty or is not of that kind. `NA` and `001` stay text."""
    text = pl.col(name).str.strip_chars()
    if kind == pl.String:
        return text.replace("", None)
    text = text.str.normalize("NFKC")
    if kind == pl.Boolean:
        return text.str.to_lowercase().replace_strict(BOOLEANS, default=None)
    number = text.cast(pl.Float64, strict=False)
    valid = number.is_finite() & (number == number.round() if kind.is_integer() else True)
    return pl.when(valid).then(number).cast(kind, strict=False).alias(name)


def refuse(path: Path, rows: pl.DataFrame, cause: str) -> None:
    """Raise an error that lists these rows of the file, if there are any."""
    if not rows.is_empty():
        numbers = rows[ROW].sort()
        listed = ", ".join(map(str, numbers.head(ROWS_IN_A_MESSAGE)))
        more = f" and {len(rows) - ROWS_IN_A_MESSAGE} more" if len(rows) > ROWS_IN_A_MESSAGE else ""
        raise InputError(f"{path}, row {listed}{more}: {cause}")


def read_table(
    path: Path,
    columns: Columns,
    unique: Sequence[str] = (),
    may_be_blank: Sequence[str] = (),
    optional: Sequence[str] = (),
    encoding: str | None = None,
    codes: Sequence[str] = (),
) -> pl.DataFrame:
    """Read the named columns of a CSV, TSV or .xlsx file. A blank, where allowed, is null.

    An `optional` column may be absent, and then is absent from the result. `codes` are the
    columns of ids, which are the same id in full-width characters.
    """
    try:
        cells = _cells(path, list(columns), optional, encoding)
    except UNREADABLE as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from None
    if cells.is_empty():
        raise InputError(f"{path} has no rows below its header")
    columns = {name: kind for name, kind in columns.items() if name in cells.columns}
    table = cells.with_columns(_parsed(name, kind) for name, kind in columns.items())
    table = table.with_columns(pl.col(name).str.normalize("NFKC") for name in codes)
    for name, kind in columns.items():
        blanks = [""] if kind == pl.String else ["", *NO_NUMBER]
        excused = pl.col(name).fill_null("").str.strip_chars().is_in(blanks) & (
            name in may_be_blank
        )
        if not (bad := cells.filter(table[name].is_null(), ~excused)).is_empty():
            wanted = {pl.String: "text", pl.Boolean: "0 or 1", pl.Int64: "a whole number"}
            found = bad[name][0] or ""
            refuse(path, bad, f"{name} must be {wanted.get(kind, 'a number')}, not '{found}'")
    if unique:
        repeated = table.filter(table.select(unique).is_duplicated())
        refuse(path, repeated, f"the same {' and '.join(unique)} stands in several rows")
    return table
