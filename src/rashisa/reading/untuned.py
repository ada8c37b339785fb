"""Untuned models on whole corpora: a row for each, their differences, and the list of words."""

import math
from itertools import combinations
from typing import Any

import polars as pl

from rashisa.reading.corpus import WORD
from rashisa.reading.evidence import (
    GAIN,
    SHARE,
    SLOPE,
    Evidence,
    difference_columns,
    estimate_columns,
)
from rashisa.reading.regression import Regression

DIFFERENCES = {f"{GAIN}_difference": GAIN, f"{SHARE}_difference": SHARE}


def notes(regression: Regression, found: Evidence) -> list[str]:
    is_undefined = any(map(math.isnan, found.roots[SHARE]))
    too_alike = "Words differ too little beyond the baseline for their variance to be shared out."
    return regression.notes + [too_alike] * is_undefined


def summary(regression: Regression, surprisal: pl.DataFrame, found: Evidence) -> dict[str, Any]:
    """A row of the `untuned` table."""
    words = regression.times.unique("word")
    return {
        "measure": regression.measure,
        "n": len(regression.rows),
        "delta_loglik": found.delta_loglik,
        "delta_loglik_per_row": found.delta_loglik / len(regression.rows),
        **estimate_columns(SLOPE, [found]),
        **estimate_columns(GAIN, [found]),
        **estimate_columns(SHARE, [found]),
        "words": regression.words,
        "unit": found.unit,
        "units": len(found.values[GAIN]),
        **regression.dropped,
        "unknown_tokens": surprisal["unknown_tokens"].sum(),
        "not_in_frequency_list": words["not_in_list"].sum() if "not_in_list" in words else None,
        "note": " ".join(notes(regression, found)) or None,
    }


def differences(by_model: dict[str, Evidence]) -> list[dict[str, Any]]:
    """Return the difference between each model and each model that is listed after it."""
    return [
        {"model": first, "minus": second}
        | {
            key: value
            for column, name in DIFFERENCES.items()
            for key, value in difference_columns(
                column, name, [by_model[first]], [by_model[second]]
            ).items()
        }
        for first, second in combinations(by_model, 2)
    ]


def word_list(
    words: pl.DataFrame, by_model: dict[str, pl.DataFrame], is_licensed: bool
) -> pl.DataFrame:
    if is_licensed:
        words = words.with_columns(surface=pl.lit(None, pl.String))
    for model, surprisal in by_model.items():
        own = surprisal.select(
            *WORD, pl.col("surprisal", "tokens").name.suffix(model and f"_{model}")
        )
        words = words.join(own, WORD, "left", maintain_order="left")
    # R reads 0 and 1 as numbers, and would read true and false as text.
    return words.with_columns(pl.col(pl.Boolean).cast(pl.Int8))
