"""The mixed models of reading times: the paper's, and one with a random intercept per word."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl

from rashisa.reading.corpus import WORD
from rashisa.reading.predictors import OWN
from rashisa.stats.mixed import MixedFit, fit_mixed

BASELINE = [
    *["prev_length", "length", "prev_freq", "freq", "is_first", "is_last", "is_second_last"],
    *["screenN", "lineN", "segmentN"],
]
CURVES = {
    f"{name}^{n}": pl.col(name).cast(float) ** n for name in ["length", "freq"] for n in [2, 3]
}
GROUPS = ["article", "subj"]
SPARE_WORDS = 5
"""A regression needs this many more words than it has predictors."""
OPTIMISER_SLACK = 1e-4


class Regression:
    """The regressions of one measure.

    All are fitted to the real log times, by maximum likelihood.
    """

    def __init__(self, times: pl.DataFrame, measure: str) -> None:
        self.times, self.measure = times, measure
        self.predictors = BASELINE + [name for name in times.columns if name.startswith(OWN)]
        main = times.filter("is_main")
        fixated = main.filter(pl.col(measure) > 0)
        later = fixated.drop_nulls("prev_length")
        self.rows = later.drop_nulls(self.predictors).with_columns(pl.col(measure).log(), **CURVES)
        self.dropped = {
            "dropped_not_main_text": len(times) - len(main),
            "dropped_unfixated": len(main) - len(fixated),
            "dropped_first_words": len(fixated) - len(later),
            "dropped_missing_predictor": len(later) - len(self.rows),
        }
        self.words = self.rows["word"].n_unique()
        self.groups = [name for name in GROUPS if 1 < self.rows[name].n_unique() < len(self.rows)]
        self.word_groups = self.groups + ["word"] * (self.words < len(self.rows))
        """If each word has only one row, as with means, its residual serves as its intercept."""
        self._baselines: dict[tuple[str, ...], MixedFit] = {}

    @cached_property
    def problem(self) -> str | None:
        """The reason that no regression can be fitted to this data, or None."""
        measure, fewest = self.measure, len(self.predictors) + SPARE_WORDS
        if not (self.times[measure] > 0).any():
            return f"every {measure} is 0 or missing, so no word was read."
        if self.words < fewest:
            return (
                f"{self.words} words can be used for {measure}, and the regression needs {fewest}."
            )
        if self.rows.select(pl.col(measure).n_unique().over("subj").max()).item() == 1:
            return f"{measure} is the same for every word, so there is nothing to explain."
        of_a_word = pl.col(measure).n_unique().over("word").max()
        if "word" in self.word_groups and self.rows.select(of_a_word).item() == 1:
            return f"{measure} is the same for every reader of a word. For means, leave out subj."
        try:
            self.baseline(by_word=True)
        except ArithmeticError as error:
            return str(error)
        return None

    @property
    def notes(self) -> list[str]:
        """Notes on how this regression differs from the paper's."""
        left_out = [name for name in GROUPS if name not in self.groups]
        notes = [f"No intercept for {name}, which has too few levels." for name in left_out]
        if "word" not in self.word_groups:
            notes.append("Each word has one time, so the share is of the residual variance.")
        return notes

    def on(self, articles: pl.Series) -> "Regression":
        chosen = pl.col("article").is_in(articles.implode())
        return Regression(self.times.filter(chosen), self.measure)

    def with_surprisal(self, surprisal: pl.DataFrame) -> pl.DataFrame:
        previous = pl.col("surprisal").shift().over("article")
        words = surprisal.sort(WORD).select(*WORD, "surprisal", "tokens", prev_surprisal=previous)
        return self.rows.join(words, WORD, "left", validate="m:1", maintain_order="left")

    def fit(self, rows: pl.DataFrame, added: Sequence[str], by_word: bool = False) -> MixedFit:
        groups = self.word_groups if by_word else self.groups
        return fit_mixed(rows, self.measure, [*self.predictors, *added], groups)

    def baseline(self, added: Sequence[str] = (), by_word: bool = False) -> MixedFit:
        """Fit a regression without surprisal. It is cached, since all language models share it."""
        if (key := (*added, str(by_word))) not in self._baselines:
            self._baselines[key] = self.fit(self.rows, added, by_word)
        return self._baselines[key]

    def log_density(self, fit: MixedFit, rows: pl.DataFrame) -> np.ndarray:
        """Return each row's log-density under a fit, which may come from other articles."""
        mean, deviation = fit.predict(rows)
        standard = (rows[self.measure].to_numpy() - mean) / deviation
        return np.asarray(-(standard**2 + np.log(2 * np.pi)) / 2 - np.log(deviation))


def gain(full: MixedFit, baseline: MixedFit) -> float:
    """Return the gain in log-likelihood of `full` over `baseline`, which must be nested in it."""
    if (delta := full.loglik - baseline.loglik) < -OPTIMISER_SLACK:
        raise ArithmeticError(f"Adding surprisal lowered the likelihood by {-delta}.")
    return max(0.0, delta)
