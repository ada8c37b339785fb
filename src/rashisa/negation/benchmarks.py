"""Read the sentences of a data set in order. Repeated ones are kept, as in the paper."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from rashisa.files.batches import in_frames
from rashisa.files.cells import AS_GIVEN, ID
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import named
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.negation.records import Record, read_records
from rashisa.negation.settings import Texts
from rashisa.text.morphology import count_morphemes
from rashisa.text.writing import SENTENCE

SCHEMA = {"file": pl.Int64, "record": pl.Int64, "field": pl.String, "offset": pl.Int64}
SCHEMA |= {"document": pl.String, "text": pl.String, "morphemes": pl.Int64}


class Sentence(NamedTuple):
    file: int
    """The file's index in the list of files."""
    record: int
    field: str
    offset: int
    """The index of the sentence's first character in its field."""
    document: str
    text: str
    morphemes: int


def _document(record: Record, texts: Texts) -> str | None:
    if not texts.document:
        return record.document
    found = texts.document_pattern.search(str(record.values[texts.document] or ""))
    return found[0] if found else None


def read_sentences(
    path: Path, texts: Texts, file: int = 0, parsing: Parsing = AS_DOCUMENTED
) -> Iterator[Sentence]:
    columns = {texts.document: ID.or_missing()} if texts.document else {}
    columns |= dict.fromkeys(texts.fields, AS_GIVEN.or_missing())
    # The mapping may also name the task's columns. The rule `check_benchmark` checks those.
    records = read_records(path, texts.layout, columns, parsing, [*parsing.columns, *parsing.codes])
    empty = 0
    for number, record in enumerate(records):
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
    if empty:
        understood.info("%s: %d empty fields left out", path, empty)


def sentence_batches(
    files: list[Path], texts: Texts, parsing: Parsing = AS_DOCUMENTED
) -> Iterator[pl.DataFrame]:
    sentences = chain.from_iterable(
        read_sentences(path, texts, at, parsing) for at, path in enumerate(files)
    )
    return in_frames(sentences, SCHEMA)


def check_sentences(name: str, shards: list[Path], files: list[Path], layout: str) -> None:
    """Refuse an empty data set, and a BCCWJ sample that is in two files.

    With n shards, file i belongs to shard i mod n.
    """
    parts = (
        pl.scan_parquet(shard, glob=False).with_columns(pl.col("file") * len(shards) + at)
        for at, shard in enumerate(shards)
    )
    sentences = pl.concat(parts)
    documents = (
        sentences.group_by("document")
        .agg(pl.len(), first=pl.min("file"), last=pl.max("file"))
        .collect(engine="streaming")
    )
    if documents.is_empty():
        raise InputError(f"The data set {name} has no sentence in {named(files)}.")
    # Other data sets may spread a document over files, but BCCWJ keeps each sample in one file.
    twice = documents.filter(pl.col("first") != pl.col("last"), layout == "bccwj").sort("document")
    for document, _, first, last in twice.head(1).rows():
        raise InputError(
            f"{files[first]} and {files[last]} both hold {document}, which would be counted "
            f"twice. Remove one version, or name those to read in negation.benchmarks.{name}.files."
        )
    understood.info("%d sentences in %d documents", documents["len"].sum(), len(documents))
    understood.info("The first: %s", " | ".join(sentences.head(3).collect()["text"].str.head(60)))
