"""The table within a text file or a workbook: its header, and the rows that are data."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from rashisa.files.batches import in_frames
from rashisa.files.headers import ROW, WHERE, Cells, Request, places
from rashisa.files.normal_form import plain
from rashisa.files.rows import Reading, readings
from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError

HEADER_WITHIN_ROWS = 20
TOTAL = re.compile(r"(grand )?total|sum|mean|average|合計|総計|小計|計|平均")
FIGURE = re.compile(r"[-+]?[\d.,]+%?|-")
_UNITS = "ms|msec|s|sec|seconds|%|ミリ秒|秒|点|回|人|円|万円|歳"
UNIT = re.compile(rf"[(\[]([ -~]{{1,12}}|{_UNITS}|文|文字|テキスト)[)\]]|-|{_UNITS}")
MOST_CLOSING_ROWS = 3
QUALTRICS = '{"ImportId":'
IF_QUOTES_ARE_TEXT = "If quotation marks are part of the text, set quoted to false"

Row = tuple[int, Sequence[str | None]]


class Header(NamedTuple):
    number: int
    names: list[str]
    absent: list[str]


def _header(reading: Reading, request: Request) -> Header:
    """Return the first row that has all the required columns, or else the closest row."""
    tried = [Header(0, [], list(request.required))]
    for number, cells in enumerate(islice(reading.rows, HEADER_WITHIN_ROWS), 1):
        names = [cell or "" for cell in cells]
        absent = [name for name in request.required if not places(request.names[name], names)]
        tried.append(Header(number, names, absent))
        if not absent:
            break
    return _nearest(tried)


def _nearest(headers: list[Header]) -> Header:
    """Among the rows that lack the fewest columns, return the first wide one.

    It may be one cell narrower than the widest, since R and pandas leave a header cell empty.
    """
    fewest = min(len(header.absent) for header in headers)
    near = [header for header in headers if len(header.absent) == fewest]
    widths = [sum(map(bool, header.names)) for header in near]
    enough = max(min(2, max(widths)), max(widths) - 1)
    return next(header for header, width in zip(near, widths, strict=True) if width >= enough)


def _filled(cells: Sequence[str | None]) -> list[str]:
    return [plain(cell) for cell in cells if plain(cell)]


def _is_header_again(cells: Sequence[str | None], names: list[str]) -> bool:
    """Detect a repeated header, as in concatenated files. It may start with a byte order mark."""
    if len(names) < 2 or (cells[-1] or "") != names[-1]:
        return False
    return [(cell or "").lstrip("\ufeff") for cell in cells] == names


def _is_total(cells: Sequence[str | None], words: list[int]) -> bool:
    label, *figures = _filled(cells)
    if any(at < len(cells) and plain(cells[at]) == label for at in words):
        return False
    return bool(TOTAL.fullmatch(label) and figures and all(map(FIGURE.fullmatch, figures)))


def _data_rows(
    rows: Iterator[Row], header: Header, words: list[int], left_out: list[str]
) -> Iterator[Row]:
    """Yield the data rows, without extra headers, a row of units or final rows of totals."""
    first = list(islice(rows, 3))
    of_qualtrics = [(cells[0] or "").startswith(QUALTRICS) for _, cells in first[:2]]
    if any(of_qualtrics):
        count = of_qualtrics.index(True) + 1
        left_out += [f"row {number}, a header of Qualtrics's" for number, _ in first[:count]]
        del first[:count]
    elif len(first) > 1 and len(header.names) > 1:
        units, following = (all(map(UNIT.fullmatch, _filled(cells))) for _, cells in first[:2])
        if units and not following:
            left_out.append(f"row {first.pop(0)[0]}, which holds units")
    last: deque[Row] = deque()
    for row in chain(first, rows):
        if _is_header_again(row[1], header.names):
            left_out.append(f"row {row[0]}, which repeats the header")
            continue
        last.append(row)
        if len(last) > MOST_CLOSING_ROWS:
            yield last.popleft()
    while last and _is_total(last[-1][1], words):
        left_out.append(f"row {last.pop()[0]}, which holds totals")
    yield from last


def _numbered(where: str, reading: Reading, number: int) -> Iterator[Row]:
    """Yield the non-empty rows with their numbers. `number` is that of the row before the first."""
    try:
        for cells in reading.rows:
            number += 1
            is_fence = len(cells) == 1 and cells[0] == "```"  # It ends a table copied from a chat.
            if not is_fence and any(cell and not cell.isspace() for cell in cells):
                yield number, cells
    except csv.Error as error:
        raise InputError(f"{where} {number + 1}: {error}. {IF_QUOTES_ARE_TEXT}") from None


def _body(
    where: str, reading: Reading, rows: Iterator[Row], width: int, wanted: list[int]
) -> Iterator[list[Any]]:
    """Yield each row's number, followed by its cells in the wanted columns."""
    has_row_names, short, number = None, [], 0
    for number, cells in rows:
        if has_row_names is None:  # R's write.table writes row names with no header above them.
            is_longer = len(cells) == width + 1 and bool(cells[-1])
            has_row_names = is_longer and reading.may_have_row_names and (cells[0] or "").isdigit()
        if has_row_names and len(cells) != width + 1:
            cause = "it has no row name, or the first row has more cells than the header"
            raise InputError(f"{where} {number}: {cause}")
        cells = cells[has_row_names:]
        if any(cells[width:]):
            raise InputError(f"{where} {number}: more cells than the header has")
        if len(cells) < width:
            if reading.needs_full_rows:
                cause = f"fewer cells than the header. {IF_QUOTES_ARE_TEXT}"
                raise InputError(f"{where} {number}: {cause}")
            short.append(number)
        yield [number, *(cells[at] if at < len(cells) else "" for at in wanted)]
    if reading.ends_in_mid_line and short == [number]:
        raise InputError(f"{where} {number}: the file ends in the middle of this row")


def _cells(path: Path, reading: Reading, header: Header, request: Request) -> Cells:
    where = f"{path}, sheet {reading.sheet}, row" if reading.sheet else f"{path}, row"
    names = request.with_sought(header.names)
    found = {ours: at for ours, theirs in names.items() if (at := places(theirs, header.names))}
    if twice := [names[ours] for ours, at in found.items() if len(at) > 1]:
        raise InputError(f"{where} {header.number}: two columns are named {twice[0]}")
    left_out: list[str] = []
    words = [found[name][0] for name in request.words if name in found]
    data = _data_rows(_numbered(where, reading, header.number), header, words, left_out)
    body = _body(where, reading, data, len(header.names), [at for (at,) in found.values()])
    rows = pl.concat(in_frames(body, {ROW: pl.Int64, **dict.fromkeys(found, pl.String)}))
    rows = rows.with_columns(pl.lit(where).alias(WHERE))
    is_worksheet = bool(reading.sheet)
    return Cells(rows, header.names, reading.separator, False, is_worksheet, left_out)


def grid_cells(path: Path, request: Request, parsing: Parsing) -> Cells:
    """Read a text file in the first way that fits, or the one sheet of a workbook that fits."""
    misses: list[Header] = []
    refusals: list[InputError] = []
    sheets: dict[str, tuple[Reading, Header]] = {}
    for reading in readings(path, parsing):
        try:
            header = _header(reading, request)
            if reading.sheet:
                sheets[reading.sheet] = reading, header
            if header.absent:
                misses.append(header)
            # With the wrong separator, lines are not split, and look like a table of one column.
            elif not reading.sheet and not (refusals and len(header.names) == 1):
                return _cells(path, reading, header, request)
        except InputError as error:
            refusals.append(error)
        except csv.Error:  # The header's quoting is invalid with this separator.
            continue
    fitting = [name for name, (_, header) in sheets.items() if not header.absent]
    if len(fitting) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(fitting)} all have the columns. Set sheet."
        )
    if fitting:
        return _cells(path, *sheets[fitting[0]], request)
    if refusals:
        raise refusals[0]
    nearest = _nearest(misses or [Header(0, [], list(request.required))])
    searched = f" (sheets: {', '.join(sheets)})" if sheets else ""
    raise InputError(f"{path}{searched} {request.lack(nearest.absent, nearest.names)}")
