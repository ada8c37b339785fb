"""How much surprisal adds to the paper's mixed model of reading times."""

from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.stats import norm

from rashisa.jobs.errors import InputError
from rashisa.stats.mixed import MixedFit, fit_mixed

BASELINE = [
    *["prev_length", "length", "prev_freq", "freq", "is_first", "is_last", "is_second_last"],
    *["screenN", "lineN", "segmentN"],
]
GROUPS = ["article", "subj"]
OPTIMISER_SLACK = 1e-6


class Regression:
    """One measure's rows. Every model is fitted to these real log times, by maximum likelihood."""

    def __init__(self, times: pl.DataFrame, measure: str) -> None:
        main = times.filter("is_main")
        fixated = main.filter(pl.col(measure) > 0)
        self.times, self.measure = times, measure
        self.rows = fixated.drop_nulls("prev_length").with_columns(pl.col(measure).log())
        self.dropped = {
            "dropped_not_main_text": len(times) - len(main),
            "dropped_unfixated": len(main) - len(fixated),
            "dropped_first_words": len(fixated) - len(self.rows),
        }
        for group in GROUPS:
            if self.rows[group].n_unique() < 2:
                raise InputError(f"The mixed model of {measure} needs more than one {group}.")

    def on(self, articles: pl.Series) -> "Regression":
        return Regression(
            self.times.filter(pl.col("article").is_in(articles.implode())), self.measure
        )

    @cached_property
    def baseline(self) -> MixedFit:
        return fit_mixed(self.rows, self.measure, BASELINE, GROUPS)

    def with_surprisal(self, surprisal: pl.DataFrame) -> pl.DataFrame:
        words = surprisal.sort("article", "word_id").select(
            "article",
            "word_id",
            "surprisal",
            prev_surprisal=pl.col("surprisal").shift().over("article"),
        )
        return self.rows.join(
            words, ["article", "word_id"], "left", validate="m:1", maintain_order="left"
        )

    def fit(self, surprisal: pl.DataFrame, spillover: bool = False) -> tuple[MixedFit, float]:
        """The model with surprisal, and its gain in log-likelihood."""
        added = ["surprisal", "prev_surprisal"][: 1 + spillover]
        full = fit_mixed(self.with_surprisal(surprisal), self.measure, BASELINE + added, GROUPS)
        delta = full.loglik - self.baseline.loglik
        if delta < -OPTIMISER_SLACK:
            raise ArithmeticError(
                f"Adding surprisal lowered the likelihood of {self.measure} by {-delta}."
            )
        return full, max(0.0, delta)

    def log_density(self, fit: MixedFit, surprisal: pl.DataFrame) -> np.ndarray:
        """Of each row under a fit, which may come from other articles."""
        rows = self.with_surprisal(surprisal)
        mean, deviation = fit.predict(rows)
        return np.asarray(norm.logpdf(rows[self.measure].to_numpy(), mean, deviation))

    def summary(self, surprisal: pl.DataFrame) -> dict[str, Any]:
        """A row of the `untuned` table."""
        full, delta = self.fit(surprisal)
        return {
            "measure": self.measure,
            "n": len(self.rows),
            "delta_loglik": delta,
            "delta_loglik_per_row": delta / len(self.rows),
            "surprisal_slope": full.coefficients["surprisal"],
            **self.dropped,
            "unknown_tokens": surprisal.unique("article")["unknown_tokens_in_article"].sum(),
        }
