"""Measure how well a detector's cues match the known ones."""

from typing import Any

import polars as pl

from rashisa.stats.shares import part_columns
from rashisa.text.morphology import analyse

ALL = "all"
Span = dict[str, Any]


def _overlaps(one: Span, others: list[Span]) -> bool:
    return any(one["start"] < other["end"] and other["start"] < one["end"] for other in others)


def _counts(row: dict[str, Any]) -> list[tuple[str, str, int, int, int]]:
    """Return (document, part of speech, found, known, both) for each found or known cue."""
    counts = []
    for morpheme in analyse(row["text"]) if row["found"] or row["cues"] else []:
        span = morpheme._asdict()
        found, known = _overlaps(span, row["found"]), _overlaps(span, row["cues"])
        if found or known:
            flags = (int(found), int(known), int(found and known))
            counts += [(row["document"], pos, *flags) for pos in (ALL, morpheme.pos[0])]
    return counts


def scores(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Return precision, recall and F1, overall and by part of speech, resampling documents."""
    schema = {"document": pl.String, "pos": pl.String} | dict.fromkeys(
        ["found", "known", "both"], pl.Int64
    )
    counts = pl.DataFrame(
        [c for row in rows.iter_rows(named=True) for c in _counts(row)], schema, orient="row"
    )
    table = []
    for pos in [ALL, *sorted(set(counts["pos"]) - {ALL})]:
        sums = (
            counts.filter(pos=pos)
            .group_by("document")
            .agg(pl.sum("found", "known", "both"))
            .sort("document")
        )
        found, known, both = sums["found"], sums["known"], sums["both"]
        table.append(
            {"pos": pos, "known": known.sum(), "found": found.sum()}
            | part_columns("precision", both, found, seed)
            | part_columns("recall", both, known, seed)
            | part_columns("f1", 2 * both, found + known, seed)
        )
    return pl.DataFrame(table, infer_schema_length=None)
