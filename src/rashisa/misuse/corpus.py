"""The kanji conversions of JWTD, or of a user's own pairs of sentences."""

import json
from collections import Counter
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rashisa.files.cells import AS_GIVEN, NESTED
from rashisa.files.headers import ROW, WHERE
from rashisa.files.limits import SENTENCE_CHARACTERS
from rashisa.files.nested import ARCHIVES
from rashisa.files.normal_form import FORM, composed
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import TABLES, named, read_batches
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger, understood
from rashisa.misuse.corrections import Correction, derive, is_kanji_conversion, locate
from rashisa.misuse.items import MARKED

COLUMNS = {"pre_text": AS_GIVEN, "post_text": AS_GIVEN, "diffs": NESTED.or_missing().optional()}
ROWS_BETWEEN_LOG_LINES = 100_000


def pair_files(files: list[Path]) -> list[Path]:
    """Prefer an archive, because loose files beside it are probably its unpacked contents."""
    archives = [file for file in files if file.name.lower().endswith(ARCHIVES)]
    loose = (".jsonl", ".jsonl.gz", *TABLES)
    return archives or [file for file in files if file.name.lower().endswith(loose)]


def _conversions(row: dict[str, Any], categories: list[str]) -> list[Correction] | None:
    """Return None if applying the row's diffs to its first text does not give its second."""
    before, after = row["pre_text"], row["post_text"]
    if not (diffs := json.loads(row.get("diffs") or "[]")):
        if max(len(before), len(after)) > SENTENCE_CHARACTERS:
            raise TypeError(f"a sentence without diffs may have {SENTENCE_CHARACTERS} characters")
        return list(filter(is_kanji_conversion, derive(before, after)))
    wanted = [diff["category"] in categories for diff in diffs]
    if not any(wanted):
        return []
    found = locate(before, after, [(diff["pre_str"], diff["post_str"]) for diff in diffs])
    return found and [correction for correction, keep in zip(found, wanted, strict=True) if keep]


def correction_id(correction: Correction) -> str:
    """The id is a hash of the content, so a filled sheet stays valid if earlier steps change."""
    return "c" + sha256("\0".join(correction).encode(errors="surrogatepass")).hexdigest()[:15]


def read_corrections(
    files: list[Path],
    categories: list[str],
    most_rows: int | None,
    seed: int,
    parsing: Parsing = AS_DOCUMENTED,
) -> tuple[pl.DataFrame, dict[str, int]]:
    """The distinct conversions, and how many were left after each step.

    `id` and `sentence` rest on the text as it was given, since filled sheets and cached replies
    do. The other columns, and the order of the rows, rest on the composed text.
    """
    counts: Counter[str] = Counter()
    found: dict[str, Correction] = {}
    batches = read_batches(files, COLUMNS, parsing)
    for row in (row for batch in batches for row in batch.iter_rows(named=True)):
        try:
            conversions = _conversions(row, categories)
        except (KeyError, TypeError, json.JSONDecodeError) as error:
            cause = f"a diff has no {error}" if isinstance(error, KeyError) else str(error)
            cause = "diffs is not JSON" if isinstance(error, json.JSONDecodeError) else cause
            raise InputError(f"{row[WHERE]} {row[ROW]}: {cause}") from None
        counts.update(read=1, located=conversions is not None, conversions=len(conversions or []))
        for correction in conversions or []:
            found[correction_id(Correction(*map(composed, correction)))] = correction
        if counts["read"] % ROWS_BETWEEN_LOG_LINES == 0:
            logger.info("%d rows read", counts["read"])
    if not found:
        raise InputError(f"{named(files)} holds no kanji conversion in its {counts['read']} rows.")
    in_order = [found[key] for key in sorted(found)]
    drawn = np.sort(np.random.default_rng(seed).permutation(len(found))[:most_rows])
    rows = [(correction_id(in_order[at]), *in_order[at]) for at in drawn]
    table = pl.DataFrame(rows, ["id", *Correction._fields], orient="row")
    table = table.with_columns(MARKED, pl.col(Correction._fields).str.normalize(FORM))
    funnel = {
        "read": counts["read"],
        "located": counts["located"],
        "kanji_conversions": counts["conversions"],
        "distinct": len(found),
        "sampled": len(table),
    }
    understood.info("%s", ", ".join(f"{step} {count}" for step, count in funnel.items()))
    understood.info("The first corrections: %s", " | ".join(table["sentence"].head(3)))
    return table, funnel
