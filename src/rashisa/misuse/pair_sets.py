"""A user's own pairs of words or of sentences, and how models do on each group of them."""

from typing import Any

import numpy as np
import polars as pl

from rashisa.files.cells import GROUP, NUMBER, TEXT, refuse
from rashisa.files.settings import Parsing
from rashisa.files.tables import Files, read_table
from rashisa.misuse.items import PAIR, around_the_blank
from rashisa.misuse.tables import FEWEST_PAIRS_TO_CORRELATE
from rashisa.stats.correlation import pearson
from rashisa.stats.intervals import bootstrap, mean
from rashisa.stats.shares import part_columns

TEXTS = ["context", "correct", "misuse", "after"]
COLUMNS = {
    **dict.fromkeys(PAIR, TEXT),
    **dict.fromkeys(["context", "after"], TEXT.or_blank().optional()),
    "sentence": TEXT.optional(),
    "group": GROUP.or_missing().optional().coded(),
    "q_human": NUMBER.or_missing().optional(),
}
EVERY_GROUP, NO_GROUP = "(all)", "(none)"
NORMALISATIONS = {"none": "q", "per_token": "q_per_token"}


def read_pairs(files: Files, parsing: Parsing) -> pl.DataFrame:
    """The `TEXTS` of each row, its group, and people's share where the table has one."""
    rows = read_table(files, COLUMNS, parsing)
    if "sentence" in rows.columns:
        sides = around_the_blank(rows)
        rows = rows.with_columns(context=sides["left"], after=sides["right"])
    absent = {"context": pl.String, "after": pl.String, "group": pl.String, "q_human": pl.Float64}
    rows = rows.with_columns(
        pl.lit(None, kind).alias(name) for name, kind in absent.items() if name not in rows.columns
    )
    refuse(rows.filter(~pl.col("q_human").is_between(0, 1)), "q_human must be from 0 to 1")
    refuse(rows.filter(pl.col("misuse") == pl.col("correct")), "the two forms are the same")
    return rows.select(pl.col(TEXTS).fill_null(""), "group", "q_human")


def distinct_texts(pairs: pl.DataFrame) -> pl.DataFrame:
    """What a model scores. It has no groups or shares, so correcting one costs no GPU time."""
    return pairs.select(TEXTS).unique().sort(TEXTS)


def by_pair(rows: pl.DataFrame, q: str = "q") -> pl.DataFrame:
    """The rows of one pair of forms are not independent, so the pair is the unit of resampling."""
    return (
        rows.group_by(PAIR)
        .agg(pl.mean("q_human"), q=pl.mean(q), right=(pl.col(q) > 0.5).sum(), rows=pl.len())
        .sort(PAIR)
    )


def _summary(rows: pl.DataFrame, q: str, seed: int) -> dict[str, Any]:
    pairs = by_pair(rows.filter(~pl.col("nested")), q)
    rated = by_pair(rows.filter(~pl.col("nested")).drop_nulls("q_human"), q)
    sides = [rated[name].to_numpy() for name in ["q", "q_human"]]
    can_correlate = len(rated) >= FEWEST_PAIRS_TO_CORRELATE
    return (
        {"n": pairs["rows"].sum(), "dropped_nested": rows["nested"].sum()}
        | part_columns("accuracy", pairs["right"], pairs["rows"], seed)
        | bootstrap("mean_q", mean, [pairs["q"].to_numpy()], seed)
        | {"rated_pairs": len(rated)}
        | bootstrap("pearson", pearson, sides if can_correlate else [np.empty(0)], seed)
    )


def pair_table(scored: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`scored` has each row of each pair set, once for each model, with its scores."""
    key, rows = ["pair_set", "model", "origin"], []
    for values, own in scored.group_by(key, maintain_order=True):
        groups = {EVERY_GROUP: own}
        if own["group"].is_not_null().any():
            named = own.group_by(pl.col("group").fill_null(NO_GROUP), maintain_order=True)
            groups |= {name: part for (name,), part in named}
        rows += [
            dict(zip(key, values, strict=True))
            | {"group": group, "normalisation": normalisation}
            | _summary(part, q, seed)
            for group, part in groups.items()
            for normalisation, q in NORMALISATIONS.items()
        ]
    return pl.DataFrame(rows, infer_schema_length=None)
