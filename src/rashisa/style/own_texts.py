"""A user's own texts, as one more corpus."""

from collections.abc import Iterator
from pathlib import Path

from rashisa.files.cells import TEXT
from rashisa.files.nested import is_nested
from rashisa.files.normal_form import composed
from rashisa.files.rows import read_text
from rashisa.files.settings import Parsing
from rashisa.files.tables import TABLES, named, read_batches, refuse_copies
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.text.writing import SENTENCE, without_markup


def _documents(path: Path, parsing: Parsing) -> Iterator[str | None]:
    """A plain text is one document, and a table has one in each row."""
    if parsing.columns or path.name.lower().endswith(TABLES) or is_nested(path):
        for batch in read_batches(path, {"text": TEXT.or_missing()}, parsing):
            yield from batch["text"]
    else:
        yield composed(read_text(path, parsing.encoding))


def read_texts(files: list[Path], parsing: Parsing) -> tuple[list[str], dict[str, int]]:
    """The sentences, and how much was read and removed."""
    refuse_copies(files)
    sentences: list[str] = []
    counts = dict.fromkeys(["documents", "empty_documents", "lines", "lines_with_markup"], 0)
    for document in (each for path in files for each in _documents(path, parsing)):
        given = [line.strip() for line in (document or "").split("\n") if line.strip()]
        prose = without_markup(document or "")
        unchanged = set(prose)
        counts["documents" if given else "empty_documents"] += 1
        counts["lines"] += len(given)
        counts["lines_with_markup"] += sum(line not in unchanged for line in given)
        sentences += filter(None, (s.strip() for line in prose for s in SENTENCE.findall(line)))
    if not sentences:
        raise InputError(f"{named(files)} holds no sentence.")
    counts["sentences"] = len(sentences)
    understood.info("%s", ", ".join(f"{name} {count}" for name, count in counts.items()))
    understood.info("The first: %s", " | ".join(text[:60] for text in sentences[:3]))
    return sentences, counts
