"""Text, JSON and YAML files, with errors that name the file and the line."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from rashisa.files.limits import LINE_BYTES, TABLE_BYTES, refuse_above
from rashisa.jobs.digests import yaml_content
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked

T = TypeVar("T")


def lines_of(file: IO[bytes], path: object, longest: int = LINE_BYTES) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(file.readline, longest + 1), b""), 1):
        if len(line) > longest:
            refuse_above(longest, len(line), f"{path}, line {number}: its length")
        try:
            yield number, line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path}, line {number}: not UTF-8. Save it as UTF-8.") from None


def read_lines(path: Path, longest: int = LINE_BYTES) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines of a UTF-8 file. Only a line feed ends a line, and not U+2028."""
    with path.open("rb") as file:
        yield from lines_of(file, path, longest)


def parse_json(text: str, where: str) -> Any:
    try:
        value = json.loads(text)
        if "\\ud" in text.lower():
            json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise InputError(f"{where}: half of a surrogate pair is no character") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not JSON ({error})") from None
    return value


def read_json(path: Path) -> Any:
    refuse_above(TABLE_BYTES, path.stat().st_size, f"{path}: its size")
    return parse_json("".join(line for _, line in read_lines(path, TABLE_BYTES)), str(path))


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    with path.open("rb") as file:
        yield from json_lines(file, path)


def json_lines(file: IO[bytes], path: object) -> Iterator[tuple[int, dict[str, Any]]]:
    """The numbered objects of an open file. `path` names it in messages."""
    for number, line in lines_of(file, path):
        if line.strip():
            row = parse_json(line, f"{path}, line {number}")
            if not isinstance(row, dict):
                raise InputError(f"{path}, line {number}: not a JSON object")
            yield number, row


def read_yaml(path: Path, shape: type[T], keep_order: bool = False) -> T:
    """Read and validate a YAML file.

    Use `keep_order` only if the order affects just the display.
    """
    return checked(shape, yaml_content(path, sort_keys=not keep_order), path)
