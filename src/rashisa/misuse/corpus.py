"""The kanji conversions of JWTD, or of a user's own pairs of sentences."""

import tarfile
import zlib
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rashisa.files.documents import json_lines, read_json_lines
from rashisa.files.limits import ARCHIVE_BYTES, SENTENCE_CHARACTERS, refuse_above
from rashisa.files.tables import ROW, TABLES, read_table
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.misuse.corrections import Correction, derive, is_kanji_conversion, locate

ARCHIVES = (".tar", ".tar.gz", ".tgz")
ROWS_BETWEEN_LOG_LINES = 100_000


def pair_files(files: list[Path]) -> list[Path]:
    """An archive where there is one, since loose files beside it are likely its contents."""
    archives = [file for file in files if file.name.lower().endswith(ARCHIVES)]
    return archives or [file for file in files if file.name.lower().endswith((".jsonl", *TABLES))]


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row, and where it stands. An archive is read as a stream, and never unpacked."""
    if path.name.lower().endswith(ARCHIVES):
        try:
            with tarfile.open(path, "r|*") as archive:
                for member in archive:
                    size = member.offset_data + member.size
                    refuse_above(ARCHIVE_BYTES, size, f"{path}: its unpacked size")
                    is_rows = Path(member.name).match("[!.]*.jsonl")  # macOS adds ._NAME files
                    if is_rows and member.isfile() and (file := archive.extractfile(member)):
                        name = f"{path}: {member.name}"
                        yield from ((f"{name}, line {n}", row) for n, row in json_lines(file, name))
        except (tarfile.TarError, zlib.error, EOFError) as error:
            raise InputError(f"{path} is not a whole tar archive: {error}") from None
    elif path.suffix.lower() == ".jsonl":
        yield from ((f"{path}, line {number}", row) for number, row in read_json_lines(path))
    else:
        table = read_table(path, {"pre_text": pl.String, "post_text": pl.String})
        yield from ((f"{path}, row {row[ROW]}", row) for row in table.iter_rows(named=True))


def _conversions(row: dict[str, Any], categories: list[str]) -> list[Correction] | None:
    """None if the row's diffs do not lead from its first text to its second."""
    before, after = row["pre_text"], row["post_text"]
    if not isinstance(before, str) or not isinstance(after, str):
        raise TypeError("pre_text and post_text must be text")
    if not row.get("diffs"):
        if max(len(before), len(after)) > SENTENCE_CHARACTERS:
            raise TypeError(f"a sentence without diffs may have {SENTENCE_CHARACTERS} characters")
        return list(filter(is_kanji_conversion, derive(before, after)))
    wanted = [diff["category"] in categories for diff in row["diffs"]]
    if not any(wanted):
        return []
    found = locate(before, after, [(diff["pre_str"], diff["post_str"]) for diff in row["diffs"]])
    return found and [correction for correction, keep in zip(found, wanted, strict=True) if keep]


def correction_id(correction: Correction) -> str:
    """By content, so that a filled sheet still names it after any change upstream."""
    return "c" + sha256("\0".join(correction).encode(errors="surrogatepass")).hexdigest()[:15]


def read_corrections(
    files: list[Path], categories: list[str], most_rows: int | None, seed: int
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The distinct conversions, and how many were left after each step."""
    counts: Counter[str] = Counter()
    found: dict[str, Correction] = {}
    for where, row in (row for file in files for row in _rows(file)):
        try:
            conversions = _conversions(row, categories)
        except (KeyError, TypeError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{where}: {cause}") from None
        counts.update(read=1, located=conversions is not None, conversions=len(conversions or []))
        found.update((correction_id(correction), correction) for correction in conversions or [])
        if counts["read"] % ROWS_BETWEEN_LOG_LINES == 0:
            logger.info("%d rows read", counts["read"])
    if not found:
        raise InputError(f"{files[0]} holds no kanji conversion in its {counts['read']} rows.")
    columns = dict(zip(Correction._fields, zip(*found.values(), strict=True), strict=True))
    table = pl.DataFrame({"id": list(found), **columns}).sort("id")
    table = table[np.sort(np.random.default_rng(seed).permutation(len(table))[:most_rows])]
    funnel = {
        "read": counts["read"],
        "located": counts["located"],
        "kanji_conversions": counts["conversions"],
        "distinct": len(found),
        "sampled": len(table),
    }
    return table, funnel
