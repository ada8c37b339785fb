"""List the possible ways to split a text file or a workbook into rows and cells."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import polars as pl
from charset_normalizer import from_bytes
from fastexcel import FastExcelError, read_excel
from xlsxwriter.utility import xl_cell_to_rowcol

from rashisa.files.limits import TABLE_BYTES, WORKSHEET_CELLS, refuse_above
from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp932"]
SEPARATORS = ",\t; "
UNREADABLE = (gzip.BadGzipFile, zlib.error, EOFError, BadZipFile, FastExcelError)
FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})([0-9]+)"[^>]*(?<!/)>')


class Reading(NamedTuple):
    rows: Iterator[Sequence[str | None]]
    separator: str | None = None
    sheet: str | None = None
    needs_full_rows: bool = False
    """Set if quotation marks may or may not be text. A short row then rules this reading out."""
    may_have_row_names: bool = False
    """Whether an extra cell in each row may be a row name. If not, it is a stray separator."""
    ends_in_mid_line: bool = False


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def opened(path: Path) -> Any:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def read_text(path: Path, encoding: str | None) -> str:
    with opened(path) as file:
        file.seek(TABLE_BYTES)  # Seeking measures the unpacked size without keeping the data.
        refuse_above(TABLE_BYTES, TABLE_BYTES + len(file.read(1)), f"{path}: its unpacked size")
        file.seek(0)
        content = file.read()
    # A threshold of 1 accepts any text that decodes, however odd its characters look.
    allowed = [encoding] if encoding else ENCODINGS
    matches = from_bytes(content, cp_isolation=allowed, threshold=1, preemptive_behaviour=False)
    # Prefer UTF-8 whenever the bytes are valid UTF-8, even if Shift_JIS looks likelier.
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        tried = encoding or "UTF-8, UTF-16 or Shift_JIS"
        raise InputError(f"{path} is not text in {tried}. Save it as UTF-8, or set encoding.")
    return str(match)


def _check_workbook(path: Path) -> None:
    with ZipFile(path) as book:
        size = sum(member.file_size for member in book.infolist())
        refuse_above(TABLE_BYTES, size, f"{path}: its unpacked size")
        for name in (name for name in book.namelist() if name.startswith("xl/worksheets/")):
            columns, last_row = {b"A"}, 1
            for cell in FILLED_CELL.finditer(book.read(name)):
                columns.add(cell[1])
                last_row = max(last_row, int(cell[2]))
            last = max(columns, key=lambda column: (len(column), column)).decode()
            if (xl_cell_to_rowcol(f"{last}1")[1] + 1) * last_row > WORKSHEET_CELLS:
                raise InputError(
                    f"{path}: a sheet reaches column {last} and row {last_row}, which is above the "
                    f"limit of {WORKSHEET_CELLS:,} cells. Delete any stray cell far from the table."
                )


def _worksheets(path: Path, wanted: str | None) -> Iterator[Reading]:
    """The named sheet, or else each one that is not hidden."""
    _check_workbook(path)
    book, whole = read_excel(path), dict[str, Any](header_row=None, skip_rows=0)
    if wanted and wanted not in book.sheet_names:
        raise InputError(f"{path} has no sheet {wanted}. It has: {', '.join(book.sheet_names)}")
    for name in [wanted] if wanted else book.sheet_names:
        sheet = book.load_sheet(name, dtypes="string", **whole)
        if not wanted and sheet.visible != "visible":
            continue
        cells = sheet.to_polars()
        # fastexcel spells a logical cell in lower case, and Excel shows it in capitals.
        if logical := [column for column in cells if column.is_in(["true", "false"]).any()]:
            flags = book.load_sheet(name, dtypes="boolean", **whole).to_polars()
            cells = cells.with_columns(
                pl.when(flags[column.name].is_null())
                .then(column)
                .otherwise(column.replace({"true": "TRUE", "false": "FALSE"}))
                .alias(column.name)
                for column in logical
            )
        yield Reading(cells.iter_rows(), sheet=name)


def _quotings(path: Path, text: str, separator: str) -> list[bool]:
    """Return whether quotation marks enclose cells (True) or are text (False), likelier first.

    R quotes every string, including the header. Excel and pandas quote a cell only if necessary,
    and then double the quotation marks inside it. Most other programs write TSV with no quoting.
    """
    if '"' not in text:
        return [True]
    edge = rf"[^{separator}\r\n]"
    quoted_cell = re.compile(rf'(?<!{edge})"((?:[^"]++|"")*+)"(?!{edge})')
    cells, rest = quoted_cell.findall(text), quoted_cell.sub("", text)
    if separator != "\t":
        return [True] if cells else [True, False]
    first = text.lstrip().partition("\n")[0]
    if '"' in first and '"' not in quoted_cell.sub("", first):
        return [True]
    spans_rows = any("\n" in cell for cell in cells)
    are_needed = '"' not in rest and all(re.search(r'[",\t\r\n]', cell) for cell in cells)
    if are_needed and (not spans_rows or any('""' in cell for cell in cells)):
        return [True]
    in_every_row = '"' not in rest and len(cells) >= rest.strip().count("\n")
    if "\t" not in text if are_needed else in_every_row:
        row = text[: text.index('"')].count("\n") + 1
        raise InputError(
            f"{path}, row {row}: a quotation mark opens here, and may enclose a cell or be part "
            "of the text. Set quoted to true for the first, or to false for the second."
        )
    return [False, True] if spans_rows else [False]


def readings(path: Path, parsing: Parsing) -> Iterator[Reading]:
    """Yield the ways to read a file, likeliest first. The caller takes the first that fits."""
    if suffix_of(path) == ".xlsx":
        yield from _worksheets(path, parsing.sheet)
        return
    text = read_text(path, parsing.encoding)
    usual = "," if suffix_of(path) == ".csv" else "\t"
    for separator in dict.fromkeys(usual + SEPARATORS):
        if separator != usual and separator not in text:
            continue
        stated = parsing.quoted
        quotings = _quotings(path, text, separator) if stated is None else [stated]
        for quoted in quotings:
            # R's write.table puts a backslash before a quotation mark, and does not double it.
            escaped = [text.replace('\\"', '""')] if quoted and '\\"' in text else []
            for each in [text, *escaped]:
                quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
                lines = io.StringIO(each, newline="")
                rows = csv.reader(lines, delimiter=separator, quoting=quoting, strict=True)  # type: ignore[arg-type]
                yield Reading(
                    rows,
                    separator,
                    needs_full_rows=not quoted and len(quotings) > 1,
                    may_have_row_names=separator == "\t" or text.startswith('"'),
                    ends_in_mid_line=not text.endswith(("\n", "\r")),
                )
