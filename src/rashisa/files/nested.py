"""The rows of JSON, JSON Lines, Parquet and archives of JSON Lines, whose fields may be nested."""

import json
import tarfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.batches import in_frames
from rashisa.files.documents import json_lines, parse_json
from rashisa.files.headers import ROW, WHERE, Cells, Request, listed, places
from rashisa.files.limits import ARCHIVE_BYTES, refuse_above
from rashisa.files.rows import opened, read_text, suffix_of
from rashisa.jobs.errors import InputError

ARCHIVES = (".tar", ".tar.gz", ".tgz")
ABSENT = object()
Rows = Iterator[tuple[str, int, dict[str, Any]]]
"""Rows, each with its file and its row number."""


def _first_character(path: Path) -> bytes:
    with opened(path) as file:
        start: bytes = file.read(4096)
    return start.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]


def is_nested(path: Path) -> bool:
    if suffix_of(path) in {".json", ".jsonl", ".ndjson", ".parquet", ".tar", ".tgz"}:
        return True
    return suffix_of(path) not in {".csv", ".tsv", ".xlsx"} and _first_character(path) == b"{"


def _archived(path: Path) -> Rows:
    """Yield an archive's rows, without unpacking it to the disk."""
    try:
        with tarfile.open(path, "r|*") as archive:
            for member in archive:
                size = member.offset_data + member.size
                refuse_above(ARCHIVE_BYTES, size, f"{path}: its unpacked size")
                is_rows = Path(member.name).match("[!.]*.jsonl")  # macOS adds ._NAME files
                if is_rows and member.isfile() and (file := archive.extractfile(member)):
                    name = f"{path}: {member.name}"
                    yield from ((f"{name}, line", *row) for row in json_lines(file, name))
    except tarfile.TarError as error:
        raise InputError(f"{path} is not a whole tar archive: {error}") from None


def _rows(path: Path) -> Rows:
    if path.name.lower().endswith(ARCHIVES):
        yield from _archived(path)
    elif suffix_of(path) == ".parquet":
        try:
            rows = pl.read_parquet(path, glob=False).iter_rows(named=True)
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path}: {str(error).splitlines()[0]}") from None
        yield from ((f"{path}, row", *row) for row in enumerate(rows, 1))
    elif _first_character(path) == b"[":
        for number, row in enumerate(parse_json(read_text(path, "utf_8"), str(path)), 1):
            if not isinstance(row, dict):
                raise InputError(f"{path}, item {number}: not a JSON object")
            yield f"{path}, item", number, row
    else:
        with opened(path) as file:
            for row in json_lines(file, path):
                refuse_above(ARCHIVE_BYTES, file.tell(), f"{path}: its unpacked size")
                yield f"{path}, line", *row


@lru_cache(maxsize=1024)
def _key(name: str, keys: tuple[str, ...]) -> str | None:
    return keys[found[0]] if len(found := places(name, keys)) == 1 else None


def _field(value: Any, name: str) -> Any:
    """Return the named field. `a.b` may be the field b of a, and `a.0` the first element of a."""
    first, dot, rest = name.partition(".")
    if isinstance(value, dict):
        if name in value:
            return value[name]
        if not (dot and first in value) and (key := _key(name, tuple(value))):
            return value[key]
        found = _field(value, first) if dot else ABSENT
    elif isinstance(value, list) and first.isdecimal():
        found = value[int(first)] if int(first) < len(value) else None
    else:
        return None if value is None else ABSENT
    return _field(found, rest) if dot and found is not ABSENT else found


def _as_text(value: Any, name: str, where: str) -> str | None:
    if isinstance(value, dict | list):
        has, first = "is a list", "0"
        if isinstance(value, dict):
            has, first = f"has the fields {listed([*value])}", next(filter(str.isalpha, value), "X")
        raise InputError(
            f"{where}: {name} is not one value, but {has}. "
            f"Name the one that you mean after a dot, as in {name}.{first}"
        )
    return None if value is None or value != value else str(value)


def nested_cells(path: Path, request: Request) -> Iterator[Cells]:
    """Yield the cells in batches.

    A field that a row lacks is a missing value, as in R's jsonlite.
    """
    rows = _rows(path)
    if not (first := next(rows, None)):
        return
    header = list(first[2])
    names, seen = request.with_sought(header), set[str]()

    def cells(where: str, number: int, row: dict[str, Any]) -> list[Any]:
        found: list[Any] = [number]
        for ours, theirs in names.items():
            if (value := _field(row, theirs)) is ABSENT:
                value = None
            else:
                seen.add(ours)
                if ours in request.nested and isinstance(value, dict | list):
                    value = json.dumps(value, default=str)
                elif type(value) is not str:
                    value = _as_text(value, theirs, f"{where} {number}")
            found.append(value)
        is_of_another_kind = not any(found[1:]) and not row.keys() <= set(header)
        if is_of_another_kind and all(_field(row, name) is ABSENT for name in names.values()):
            raise InputError(f"{where} {number} {request.lack(request.required, list(row))}")
        return found

    schema = {ROW: pl.Int64, **dict.fromkeys(names, pl.String)}
    for where, group in groupby(chain([first], rows), key=lambda row: row[0]):
        for batch in in_frames((cells(*row) for row in group), schema):
            if batch.is_empty():
                continue
            if absent := [name for name in request.required if name not in seen]:
                raise InputError(f"{path} {request.lack(absent, header)}")
            found = batch.drop(names.keys() - seen).with_columns(pl.lit(where).alias(WHERE))
            yield Cells(found, header, is_typed=True)
