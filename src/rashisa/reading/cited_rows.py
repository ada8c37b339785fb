"""The rows of the reading study's tables that each claim rests on."""

from typing import Any

import polars as pl

from rashisa.reading.claims import COMPARISONS, OURS
from rashisa.report.cited import Cited, Tables


def cited(tables: Tables, scope: dict[str, Any]) -> dict[str, Cited]:
    ran = set(tables["crossvalidated"]["condition"]) if "crossvalidated" in tables else set()
    found = {}
    for claim, pairs in (COMPARISONS | OURS).items():
        compared = [name for pair in pairs if ran.issuperset(pair) for name in pair]
        rows = pl.col("condition").is_in(compared)
        if claim not in OURS:
            rows &= pl.col("measure").is_in(scope["measures"])
        found[claim] = Cited("crossvalidated", rows, ["by_word_delta_loglik"], "perplexity")
    return found
