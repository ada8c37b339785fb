"""The one reader of the tables that users bring, in whatever form they come."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from rashisa.files.cells import ID, Column, Kind, refuse, values_of, with_one_spelling
from rashisa.files.grids import grid_cells
from rashisa.files.headers import ROW, WHERE, Cells, Request, places
from rashisa.files.nested import is_nested, nested_cells
from rashisa.files.rows import UNREADABLE
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.jobs.settings import nearest

TABLES = (".csv", ".csv.gz", ".tsv", ".tsv.gz", ".xlsx")
"""The suffixes that are tried when a table is looked for by its name."""
PLACE = [WHERE, ROW]
FILE_NAME = "@file"
"""A value for `columns` that fills a column with each file's name, such as a reader's id."""
UNREAD_NAMED = 12

Columns = Mapping[str, Column]
Files = Path | Sequence[Path]


def as_list(files: Files) -> list[Path]:
    return [files] if isinstance(files, Path) else list(files)


def named(files: Files) -> str:
    """Name the files, for a message about the whole table."""
    first, *others = as_list(files)
    return f"{first} and {len(others)} more files" if others else str(first)


def refuse_copies(paths: Sequence[Path]) -> None:
    contents: dict[str, Path] = {}
    for path in paths if len(paths) > 1 else []:
        if (twin := contents.setdefault(digests.of_bytes(path), path)) != path:
            raise InputError(f"{path} is a copy of {twin}. Remove one, or leave it out of files.")


def _request(
    columns: Columns, parsing: Parsing, others: Iterable[str], sought: re.Pattern[str] | None
) -> Request:
    others = set(others)
    known = {*columns, *others}
    by_column = {name for name, codes in parsing.codes.items() if isinstance(codes, dict)}
    for name in sorted({*parsing.columns, *by_column - {*parsing.columns.values()}} - known):
        raise InputError(f"columns or codes: no column of ours is '{name}'. {nearest(name, known)}")
    names = {ours: parsing.columns.get(ours, ours) for ours in columns}
    # An optional column becomes required if the user has named it.
    required = [
        name
        for name, column in columns.items()
        if not column.is_optional or (parsing.columns.get(name) and name not in others)
    ]
    if unset := [name for name in required if not names[name]]:
        raise InputError(f"columns.{unset[0]} cannot be null, since that column is needed.")
    in_file = {ours: theirs for ours, theirs in names.items() if theirs and theirs != FILE_NAME}
    nested = [name for name, column in columns.items() if column.kind is Kind.NESTED]
    kinds = {name: column.kind for name, column in columns.items()}
    words = [name for name in in_file if kinds[name] is Kind.TEXT and Kind.WHOLE in kinds.values()]
    return Request(in_file, [name for name in required if name in in_file], nested, words, sought)


def _cells(path: Path, request: Request, parsing: Parsing) -> Iterator[Cells]:
    try:
        if is_nested(path):
            yield from nested_cells(path, request)
        else:
            yield grid_cells(path, request, parsing)
    except UNREADABLE as error:
        raise InputError(f"{path} cannot be read as a table: {error}") from None


def _log_columns(cells: Cells, request: Request) -> None:
    found = {ours: theirs for ours, theirs in request.names.items() if ours in cells.rows.columns}
    read = (ours if ours == theirs else f"{ours} from {theirs}" for ours, theirs in found.items())
    understood.info("  Columns read: %s", ", ".join(read))
    stems = {stem for theirs in found.values() for stem in (theirs, theirs.partition(".")[0])}
    taken = {at for stem in stems for at in places(stem, cells.header)}
    if unread := [name for at, name in enumerate(cells.header) if name and at not in taken]:
        more = f" and {len(unread) - UNREAD_NAMED} more" if len(unread) > UNREAD_NAMED else ""
        understood.info("  Not read: %s%s", ", ".join(unread[:UNREAD_NAMED]), more)


def read_batches(
    files: Files,
    columns: Columns,
    parsing: Parsing = AS_DOCUMENTED,
    others: Iterable[str] = (),
    sought: re.Pattern[str] | None = None,
) -> Iterator[pl.DataFrame]:
    """Like `read_table`, but in batches, for a table that may not fit in memory."""
    request, paths = _request(columns, parsing, others, sought), as_list(files)
    from_name = [ours for ours in columns if parsing.columns.get(ours) == FILE_NAME]
    refuse_copies(paths)
    for path in paths:
        count, last = 0, None
        for last in _cells(path, request, parsing):
            stem = pl.lit(Path(path.name.removesuffix(".gz")).stem)
            rows = last.rows.with_columns(stem.alias(name) for name in from_name)
            found = {name: columns.get(name, ID.or_missing()) for name in rows.drop(PLACE).columns}
            yield values_of(replace(last, rows=rows), found, parsing)
            count += len(last.rows)
        if not count or not last:
            raise InputError(f"{path} has no rows below its header")
        left_out = f". Left out: {'; '.join(last.left_out[:5])}" if last.left_out else ""
        understood.info("%s: %d rows%s", last.rows[WHERE][0].rpartition(",")[0], count, left_out)
        if path == paths[-1]:
            _log_columns(last, request)


def read_table(
    files: Files,
    columns: Columns,
    parsing: Parsing = AS_DOCUMENTED,
    unique: Sequence[str] = (),
    others: Iterable[str] = (),
    sought: re.Pattern[str] | None = None,
) -> pl.DataFrame:
    """Read all the files into one table, with our column names and the columns in `PLACE`.

    A missing value is null. `others` are column names that `parsing` may hold for another table of
    the same section. Columns whose header matches `sought` are also read, as ids, and their names
    get the prefix `SOUGHT`.
    """
    batches = list(read_batches(files, columns, parsing, others, sought))
    table = pl.concat(batches, how="diagonal", rechunk=True)
    found = [name for name in table.columns if name in columns]
    for name in found:
        if columns[name].missing == "never":
            refuse(table.filter(pl.col(name).is_null()), f"{name} is absent, unlike in other rows")
    groups = (name for name in found if columns[name].kind is Kind.GROUP)
    table = table.with_columns(with_one_spelling(table[name]) for name in groups)
    if key := [name for name in unique if name in found]:
        repeated = table.filter(table.select(key).is_duplicated())
        refuse(repeated, f"the same {' and '.join(key)} stands in several rows")
    return table
