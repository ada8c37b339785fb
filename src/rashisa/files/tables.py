"""The one reader of the tables that users bring."""

import csv
import gzip
import io
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import polars as pl
from charset_normalizer import from_bytes
from fastexcel import FastExcelError, read_excel

from rashisa.jobs.errors import InputError

ROW = "row"
"""The added column that holds each row's number in its file, for messages."""
ENCODINGS = ["utf_8", "utf_16", "cp932"]
SEPARATORS = ",\t;"
HEADER_WITHIN_ROWS = 20
ROWS_IN_A_MESSAGE = 10
NO_NUMBER = [".", "NA"]  # as Data Viewer and R write it
BOOLEANS = {"0": False, "1": True, "false": False, "true": True}

Columns = Mapping[str, type[pl.DataType]]
Rows = Iterator[Sequence[str | None]]


def _readings(path: Path, encoding: str | None) -> Iterator[Rows]:
    """The file's rows under each separator. The header decides which reading is right."""
    if path.suffix.lower() == ".xlsx":
        sheet = read_excel(path).load_sheet(0, header_row=None, skip_rows=0, dtypes="string")
        yield sheet.to_polars().iter_rows()
        return
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    # A threshold of 1 accepts any text that decodes, however odd its characters look.
    allowed = [encoding] if encoding else ENCODINGS
    matches = from_bytes(data, cp_isolation=allowed, threshold=1, preemptive_behaviour=False)
    # Valid UTF-8 is UTF-8, even where it would look likelier as Shift_JIS.
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Shift_JIS. Save it as UTF-8.")
    for separator in SEPARATORS:
        yield csv.reader(io.StringIO(str(match), newline=""), delimiter=separator)


def plain(name: str | None) -> str:
    """A header or a label, without what differs by how it was typed."""
    return unicodedata.normalize("NFKC", name or "").strip().casefold()


def _cells(
    path: Path, wanted: list[str], optional: Sequence[str], encoding: str | None
) -> pl.DataFrame:
    """The wanted columns as text, from the rows below the header."""
    missing = required = [name for name in wanted if name not in optional]
    for rows in _readings(path, encoding):
        for header_row, cells in enumerate(islice(rows, HEADER_WITHIN_ROWS), 1):
            header = [plain(cell) for cell in cells]
            absent = [name for name in required if plain(name) not in header]
            missing = min(missing, absent, key=len)
            if absent:
                continue
            names = [name for name in wanted if plain(name) in header]
            if twice := [name for name in names if header.count(plain(name)) > 1]:
                raise InputError(f"{path}, row {header_row}: two columns are named {twice[0]}")
            places = [header.index(plain(name)) for name in names]
            table = []
            for number, row in enumerate(rows, header_row + 1):
                if any(row[len(header) :]):
                    raise InputError(f"{path}, row {number}: more cells than the header has")
                if any(cell and cell.strip() for cell in row):
                    table.append([number, *(row[at] if at < len(row) else "" for at in places)])
            schema = {ROW: pl.Int64, **dict.fromkeys(names, pl.String)}
            return pl.DataFrame(table, schema=schema, orient="row")
    raise InputError(f"{path} has no column {', '.join(missing)}")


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
) -> pl.DataFrame:
    """Read the named columns of a CSV, TSV or .xlsx file. A blank, where allowed, is null.

    An `optional` column may be absent, and then is absent from the result.
    """
    try:
        cells = _cells(path, list(columns), optional, encoding)
    except (csv.Error, gzip.BadGzipFile, EOFError, FastExcelError) as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from None
    if cells.is_empty():
        raise InputError(f"{path} has no rows below its header")
    columns = {name: kind for name, kind in columns.items() if name in cells.columns}
    table = cells.with_columns(_parsed(name, kind) for name, kind in columns.items())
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
