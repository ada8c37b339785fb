"""Read a data set's files as records, in each of the supported layouts."""

import re
import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from rashisa.files.documents import read_json, read_lines
from rashisa.files.headers import ROW, WHERE
from rashisa.files.settings import Parsing
from rashisa.files.tables import Columns, read_batches
from rashisa.jobs.errors import InputError
from rashisa.text.treebank import read_trees

TITLE_MARK = " [SEP] "
BCCWJ_COLUMNS, SAMPLE_ID, SENTENCE_START, SURFACE = 25, 1, 9, 22


class Record(NamedTuple):
    where: str
    """The file and the row, for messages."""
    values: dict[str, Any]
    document: str | None = None
    """The record's document, if the layout itself has documents."""


def bccwj_files(files: list[Path]) -> list[Path]:
    """The release has several versions of each sample, which the folders' names tell apart.

    We take the short units of the original text (OT), and the core data only if there is no other.
    """
    found = [file for file in files if file.suffix.lower() in {".txt", ".tsv"}]
    for other_version in ["LUW", "NT", "CORE"]:
        mark = re.compile(rf"(?<![A-Z]){other_version}(?![A-Z])", re.IGNORECASE)
        found = [file for file in found if not mark.search(str(Path(*file.parts[-3:])))] or found
    return found


def _squad(path: Path, columns: Columns) -> Iterator[Record]:
    """Yield one record for each question.

    If the contexts are counted, yield one for each paragraph instead, with one of its questions.
    """
    try:
        for article in read_json(path)["data"]:
            title = article["title"]
            for paragraph in article["paragraphs"]:
                context = paragraph["context"].removeprefix(title + TITLE_MARK)
                questions = paragraph["qas"]
                if "context" in columns:
                    at = zlib.crc32(context.encode()) % max(1, len(questions))
                    questions = questions[at : at + 1] or [{"question": ""}]
                for question in questions:
                    answers = [answer["text"] for answer in question.get("answers", [])]
                    values = {
                        "context": context,
                        "question": question["question"],
                        "label": answers,
                    }
                    yield Record(f"{path}, article {title}", values, title)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not in SQuAD's layout: {error!r}") from None


def _treebank(path: Path, _columns: Columns) -> Iterator[Record]:
    for tree in read_trees(path):
        yield Record(str(path), {"text": "".join(tree.words)}, path.stem)


def _bccwj(path: Path, _columns: Columns) -> Iterator[Record]:
    """Read the short-unit TSV, which has one morpheme on each line and no header."""

    def morphemes() -> Iterator[tuple[int, str, str]]:
        sentence = 0
        for number, line in read_lines(path):
            if line.strip():
                if len(cells := line.rstrip("\r\n").split("\t")) != BCCWJ_COLUMNS:
                    cause = f"{len(cells)} columns, where BCCWJ's short units have {BCCWJ_COLUMNS}"
                    raise InputError(f"{path}, line {number}: {cause}")
                sentence += cells[SENTENCE_START] == "B"
                yield sentence, cells[SAMPLE_ID], cells[SURFACE]

    for (_, sample), words in groupby(morphemes(), key=lambda morpheme: morpheme[:2]):
        yield Record(str(path), {"text": "".join(word[2] for word in words)}, sample)


READERS = {"squad": _squad, "treebank": _treebank, "bccwj": _bccwj}


def read_records(
    path: Path, layout: str, columns: Columns, parsing: Parsing, others: list[str]
) -> Iterator[Record]:
    """Each record has every one of `columns`. `others` has the same meaning as in `read_table`."""
    if layout == "rows":
        for batch in read_batches(path, columns, parsing, others):
            yield from (Record(f"{r[WHERE]} {r[ROW]}", r) for r in batch.iter_rows(named=True))
        return
    for record in READERS[layout](path, columns):
        if missing := [name for name in columns if name not in record.values]:
            has = ", ".join(record.values)
            raise InputError(f"{record.where}: {missing[0]} is missing; the row has {has}")
        yield record
