"""Sentences with known cues, for training and testing a detector."""

import json

import numpy as np
import polars as pl

from rashisa.files.cells import AS_GIVEN, ID, NESTED
from rashisa.files.headers import ROW, WHERE
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import Files, read_table
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood

SPANS = pl.List(pl.Struct({"start": pl.Int64, "end": pl.Int64}))
SCHEMA = pl.Schema({"document": pl.String(), "text": pl.String(), "cues": SPANS})


def read_labelled(files: Files, parsing: Parsing = AS_DOCUMENTED) -> pl.DataFrame:
    """Read rows of `text`, `cues` and optionally `document`. A cue has `start` and `end`."""
    columns = {"text": AS_GIVEN, "cues": NESTED, "document": ID.or_missing().optional()}
    rows = []
    for at, row in enumerate(read_table(files, columns, parsing).iter_rows(named=True), 1):
        try:
            spans = [{"start": cue["start"], "end": cue["end"]} for cue in json.loads(row["cues"])]
            valid = all(0 <= span["start"] < span["end"] <= len(row["text"]) for span in spans)
        except (KeyError, TypeError, ValueError):
            valid = False
        if not valid:
            raise InputError(
                f"{row[WHERE]} {row[ROW]}: give text, and cues whose start and end lie in it"
            )
        rows.append((row.get("document") or f"line {at}", row["text"], spans))
    understood.info("%d sentences with %d cues", len(rows), sum(len(row[2]) for row in rows))
    return pl.DataFrame(rows, SCHEMA, orient="row")


def from_rules(detected: pl.DataFrame, count: int, seed: int) -> pl.DataFrame:
    """Draw a sample that is up to half negated, because a random one would have few cues."""
    distinct = detected.unique("text", keep="first", maintain_order=True)
    shuffled = distinct[np.random.default_rng(seed).permutation(len(distinct))]
    has_cue = pl.col("cues").list.len() > 0
    negated = shuffled.filter(has_cue).head(count // 2)
    rows = pl.concat([negated, shuffled.filter(~has_cue).head(count - len(negated))])
    spans = pl.element().struct.field("start", "end")
    return rows.select("document", "text", pl.col("cues").list.eval(pl.struct(spans)))


def with_folds(labelled: pl.DataFrame, folds: int, seed: int) -> pl.DataFrame:
    """Assign the folds so that all the sentences of a document are in the same one."""
    documents = labelled.select("document").unique().sort("document")
    if len(documents) < folds:
        raise InputError(f"{len(documents)} labelled documents are too few for {folds} folds.")
    numbers = np.random.default_rng(seed).permutation(len(documents)) % folds
    return labelled.join(documents.with_columns(fold=numbers), "document", maintain_order="left")
