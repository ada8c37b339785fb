"""How much surprisal adds to the paper's mixed model of reading times."""

from typing import Any

import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.stats.mixed import fit_mixed

BASELINE = [
    *["prev_length", "length", "prev_freq", "freq", "is_first", "is_last", "is_second_last"],
    *["screenN", "lineN", "segmentN"],
]
GROUPS = ["article", "subj"]
OPTIMISER_SLACK = 1e-6


def delta_loglik(times: pl.DataFrame, surprisal: pl.DataFrame, measure: str) -> dict[str, Any]:
    """Both models are fitted by maximum likelihood to the log times of the same rows."""
    fixated = times.filter(pl.col(measure) > 0)
    rows = (
        fixated.drop_nulls("prev_length")
        .join(surprisal, ["article", "word_id"], "left", validate="m:1", maintain_order="left")
        .with_columns(pl.col(measure).log())
    )
    for group in GROUPS:
        if rows[group].n_unique() < 2:
            raise InputError(f"The mixed model of {measure} needs more than one {group}.")
    baseline = fit_mixed(rows, measure, BASELINE, GROUPS)
    full = fit_mixed(rows, measure, [*BASELINE, "surprisal"], GROUPS)
    delta = full.loglik - baseline.loglik
    if delta < -OPTIMISER_SLACK:
        raise ArithmeticError(f"Adding surprisal lowered the likelihood of {measure} by {-delta}.")
    per_article = surprisal.unique("article")
    return {
        "measure": measure,
        "n": len(rows),
        "delta_loglik": max(0.0, delta),
        "delta_loglik_per_row": max(0.0, delta) / len(rows),
        "surprisal_slope": full.coefficients["surprisal"],
        "dropped_unfixated": len(times) - len(fixated),
        "dropped_first_words": len(fixated) - len(rows),
        "unknown_tokens": per_article["unknown_tokens_in_article"].sum(),
    }
