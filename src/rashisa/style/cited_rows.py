"""The rows of the style study's tables that each claim rests on."""

from typing import Any

import polars as pl

from rashisa.report.cited import Cited, Tables
from rashisa.style.claims import MODELS


def cited(_tables: Tables, _scope: dict[str, Any]) -> dict[str, Cited]:
    size, model = pl.col("sentences_per_sample").cast(pl.Int64), pl.col("model")
    largest = (size == size.max()) & model.is_in(MODELS)
    together, alone = (
        (largest & (pl.col("features") == "all")),
        largest & (pl.col("features") != "all"),
    )
    two_models = alone & model.is_in(["transformer", "rnng"])
    return {
        "models_are_told_apart": Cited("accuracy", together, ["accuracy"], "scatter"),
        "cag_is_hardest": Cited("accuracy", alone, ["accuracy"]),
        "syntax_over_attention": Cited("accuracy", two_models, ["accuracy"]),
    }
