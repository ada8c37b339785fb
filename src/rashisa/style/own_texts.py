"""A user's own texts, as one more corpus."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from rashisa.files.cells import TEXT
from rashisa.files.nested import is_nested
from rashisa.files.normal_form import composed
from rashisa.files.rows import read_text
from rashisa.files.settings import Parsing
from rashisa.files.tables import TABLES, named, read_batches, refuse_copies
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.style.features import DOCUMENT
from rashisa.text.writing import SENTENCE, without_markup


def _documents(path: Path, parsing: Parsing) -> Iterator[str | None]:
    """A plain text is one document, and a table has one in each row."""
    if parsing.columns or path.name.lower().endswith(TABLES) or is_nested(path):
        for batch in read_batches(path, {"text": TEXT.or_missing()}, parsing):
            yield from batch["text"]
    else:
        yield composed(read_text(path, parsing.encoding))


def split_documents(
    documents: Iterable[str | None], name: str
) -> tuple[pl.DataFrame, dict[str, int]]:
    """Each sentence with its document's number, and how much was read and removed."""
    sentences: list[tuple[str, int]] = []
    counts = dict.fromkeys(["documents", "empty_documents", "lines", "lines_with_markup"], 0)
    for number, document in enumerate(documents):
        given = [line.strip() for line in (document or "").split("\n") if line.strip()]
        prose = without_markup(document or "")
        unchanged = set(prose)
        counts["documents" if given else "empty_documents"] += 1
        counts["lines"] += len(given)
        counts["lines_with_markup"] += sum(line not in unchanged for line in given)
        found = (sentence.strip() for line in prose for sentence in SENTENCE.findall(line))
        sentences += [(sentence, number) for sentence in found if sentence]
    if not sentences:
        raise InputError(f"{name} holds no sentence.")
    table = pl.DataFrame(sentences, ["text", DOCUMENT], orient="row")
    return table, counts | {"sentences": len(sentences)}


def read_texts(files: list[Path], parsing: Parsing) -> tuple[pl.DataFrame, dict[str, int]]:
    refuse_copies(files)
    documents = (each for path in files for each in _documents(path, parsing))
    sentences, counts = split_documents(documents, named(files))
    understood.info("%s", ", ".join(f"{name} {count}" for name, count in counts.items()))
    understood.info("The first: %s", " | ".join(text[:60] for text in sentences["text"][:3]))
    return sentences, counts
