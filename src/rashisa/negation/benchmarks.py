"""The sentences of a benchmark's files."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rashisa.files.documents import read_json_lines, read_lines
from rashisa.jobs.errors import InputError
from rashisa.negation.settings import Texts

AFTER_FULL_STOP = re.compile(r"(?<=。)")
TITLE_MARK = " [SEP] "


def _text(row: dict[str, Any], field: str, where: str) -> str:
    if not isinstance(text := row.get(field), str):
        cause = "is not text" if field in row else f"is missing; the row has {', '.join(row)}"
        raise InputError(f"{where}: {field} {cause}")
    return text


def _json_lines(path: Path, fields: list[str]) -> Iterator[str]:
    for number, row in read_json_lines(path):
        yield from (_text(row, field, f"{path}, line {number}") for field in fields)


def _squad(path: Path, fields: list[str]) -> Iterator[str]:
    """Each paragraph counts once however many questions it has, and without its title."""
    try:
        for article in json.loads("".join(line for _, line in read_lines(path)))["data"]:
            where = f"{path}, article {article['title']}"
            for paragraph in article["paragraphs"]:
                for field in fields:
                    for row in [paragraph] if field == "context" else paragraph["qas"]:
                        yield _text(row, field, where).removeprefix(article["title"] + TITLE_MARK)
    except (json.JSONDecodeError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not in SQuAD's layout: {error!r}") from None


def read_sentences(path: Path, texts: Texts) -> Iterator[str]:
    """In order and with repeats, as the paper counts them. An empty field gives "" once."""
    for text in {"jsonl": _json_lines, "squad": _squad}[texts.layout](path, texts.fields):
        parts = AFTER_FULL_STOP.split(text) if texts.split_sentences else [text]
        yield from [part for part in parts if part.strip()] or [""]
