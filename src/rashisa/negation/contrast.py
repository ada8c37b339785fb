"""Each question with and without its cue, and whether a model's answer follows the label."""

from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.documents import read_json_lines
from rashisa.negation.importance import Verdict
from rashisa.stats.shares import share_columns

STRINGS = pl.List(pl.String)
SCHEMA: dict[str, Any] = {
    "id": pl.String,
    "original": pl.String,
    "removed": pl.String,
    "options": STRINGS,
}
SCHEMA |= {"original_label": STRINGS, "removed_label": STRINGS, "important": pl.Boolean}


def contrast_set(verdicts: list[Verdict]) -> pl.DataFrame:
    rows = [
        (item.id, item.original.question, item.question, item.options, item.label, label, changed)
        for item, label, changed in verdicts
    ]
    return pl.DataFrame(rows, SCHEMA, orient="row")


def read_contrast_set(path: Path) -> pl.DataFrame:
    return pl.DataFrame([row for _, row in read_json_lines(path)], SCHEMA)


def noticing(pairs: pl.DataFrame, scores: pl.DataFrame) -> dict[str, Any]:
    """`answer_changed` is where the label changes, and `needlessly_changed` where it does not."""
    best = (pl.col("original", "removed").list.arg_max() + 1).cast(pl.String).name.suffix("_answer")
    rows = pairs.join(scores.select("id", best), "id", validate="1:1").with_columns(
        changed=pl.col("original_answer") != pl.col("removed_answer"),
        original_right=pl.col("original_answer").is_in(pl.col("original_label")),
    )
    important, other = rows.filter(important=True), rows.filter(important=False)
    return (
        {"n": len(important)}
        | share_columns("answer_changed", important["changed"].sum(), len(important))
        | {"n_same_label": len(other)}
        | share_columns("needlessly_changed", other["changed"].sum(), len(other))
        | share_columns("original_accuracy", rows["original_right"].sum(), len(rows))
    )
