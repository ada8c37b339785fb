"""Items as JSON Lines. A copy that people have worked from must keep opening."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from rashisa.files.documents import read_lines
from rashisa.jobs.errors import InputError
from rashisa.negation.items import Item

_ITEM = TypeAdapter(Item)


def parse_item(text: str, where: str) -> Item:
    try:
        return _ITEM.validate_json(text)
    except ValidationError:
        raise InputError(f"{where}: this is not an item as rashisa wrote it") from None


def read_items(path: Path) -> list[Item]:
    return [parse_item(line, f"{path}, line {n}") for n, line in read_lines(path) if line.strip()]


def write_items(items: Iterable[Item], path: Path) -> None:
    path.write_text("".join(item.to_json() + "\n" for item in items), "utf-8")
