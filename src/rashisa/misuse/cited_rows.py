"""The rows of the misuse study's tables that each claim rests on."""

from typing import Any

import polars as pl

from rashisa.misuse.claims import METHODS
from rashisa.report.cited import Cited, Tables


def cited(_tables: Tables, scope: dict[str, Any]) -> dict[str, Cited]:
    in_scope = pl.all_horizontal(True, *(pl.col(name) == value for name, value in scope.items()))
    tuning = pl.col("tuning")
    untuned, is_tuned = in_scope & (tuning == "none"), tuning.is_in(METHODS)
    # A tuned model is compared with `none_nf4` where it has that row, and otherwise with `none`.
    is_before = tuning == tuning.filter(tuning.str.starts_with("none")).max().over("model")
    compared = in_scope & (is_tuned | (is_before & is_tuned.any().over("model")))
    return {
        "models_prefer_correct": Cited(
            "alignment", untuned, ["mean_q_human", "mean_q"], "agreement"
        ),
        "correlation_is_low": Cited("alignment", untuned, ["pearson"], "agreement"),
        "tuning_raises_correlation": Cited("alignment", compared, ["pearson"]),
    }
