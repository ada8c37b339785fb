"""The sentences of a data set, in order and with repeats, as the paper counts them."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from rashisa.files.batches import in_frames
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.negation.records import Record, read_records
from rashisa.negation.settings import Texts
from rashisa.text.morphology import count_morphemes
from rashisa.text.writing import SENTENCE

SCHEMA = {"file": pl.Int64, "record": pl.Int64, "field": pl.String, "offset": pl.Int64}
SCHEMA |= {"document": pl.String, "text": pl.String, "morphemes": pl.Int64}


class Sentence(NamedTuple):
    file: int
    """Its place in the list of files."""
    record: int
    field: str
    offset: int
    """Where it starts in its field."""
    document: str
    text: str
    morphemes: int


def _document(record: Record, texts: Texts) -> str | None:
    if not texts.document:
        return record.document
    found = texts.document_pattern.search(str(record.values[texts.document]))
    return found[0] if found else None


def read_sentences(path: Path, texts: Texts, file: int = 0) -> Iterator[Sentence]:
    columns, empty = list(dict.fromkeys(filter(None, [*texts.fields, texts.document]))), 0
    for number, record in enumerate(read_records(path, texts.layout, columns)):
        document = _document(record, texts) or f"{path.name} {file} {number}"
        for field in texts.fields:
            if not isinstance(text := record.values[field], str | None):
                raise InputError(f"{record.where}: {field} is not text")
            text = text or ""
            empty += not text.strip()
            parts = (
                [(m.start(), m[0]) for m in SENTENCE.finditer(text)]
                if texts.split_sentences
                else [(0, text)]
            )
            for offset, part in parts:
                if part.strip():
                    yield Sentence(
                        file, number, field, offset, document, part, count_morphemes(part)
                    )
    logger.info("Read %s; %d empty fields left out", path, empty)


def sentence_batches(files: list[Path], texts: Texts) -> Iterator[pl.DataFrame]:
    sentences = chain.from_iterable(
        read_sentences(path, texts, at) for at, path in enumerate(files)
    )
    return in_frames(sentences, SCHEMA)
