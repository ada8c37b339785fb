"""Text, JSON and YAML files, with errors that name the file and the line."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from rashisa.jobs.digests import yaml_content
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import describe

T = TypeVar("T")


def lines_of(file: IO[bytes], path: object) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(file, 1):
        try:
            yield number, line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path}, line {number}: not UTF-8. Save it as UTF-8.") from None


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a UTF-8 file. Only a line feed ends one: U+2028 is text."""
    with path.open("rb") as file:
        yield from lines_of(file, path)


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    with path.open("rb") as file:
        yield from json_lines(file, path)


def json_lines(file: IO[bytes], path: object) -> Iterator[tuple[int, dict[str, Any]]]:
    """The numbered objects of an open file. `path` names it in messages."""
    for number, line in lines_of(file, path):
        if line.strip():
            try:
                row = json.loads(line)
            except json.JSONDecodeError as error:
                raise InputError(f"{path}, line {number}: not JSON ({error.msg})") from None
            if not isinstance(row, dict):
                raise InputError(f"{path}, line {number}: not a JSON object")
            yield number, row


def read_yaml(path: Path, shape: type[T]) -> T:
    try:
        return TypeAdapter(shape).validate_python(yaml_content(path))
    except ValidationError as error:
        raise InputError(f"{path}:\n{describe(error)}") from None
