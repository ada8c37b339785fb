"""Check a corpus that has been read, and turn it into the rows that the regressions need."""

from dataclasses import dataclass, field

import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.reading.corpus import WORD, Tables
from rashisa.reading.predictors import complete, regression_rows
from rashisa.reading.regression import Regression
from rashisa.reading.settings import Contents
from rashisa.reading.times import checked_times, with_skips


@dataclass(frozen=True)
class Prepared:
    words: pl.DataFrame
    """Each word with its predictors and mean times."""
    rows: pl.DataFrame
    """One row for each reader and word, for the regression."""
    _regressions: dict[str, Regression] = field(default_factory=dict)

    def regression(self, measure: str) -> Regression:
        """Return a measure's regression. It is cached, since all models share its baselines."""
        if measure not in self._regressions:
            self._regressions[measure] = Regression(self.rows, measure)
        return self._regressions[measure]


def prepare(name: str, tables: Tables, contents: Contents, fills_skips: bool) -> Prepared:
    """Check the corpus, and compute its predictors. `name` names the corpus in error messages."""
    words, times = tables[0], checked_times(tables[1], contents)
    if fills_skips:
        times = with_skips(times, words, contents.measures)
    words = complete(words, contents.language)
    rows = regression_rows(words, times, contents)
    readers = rows["subj"].n_unique() if "subj" in times.columns else "means over"
    sizes = len(words), words.n_unique(["article", "sentence"]), words["article"].n_unique()
    understood.info("%s readers; %d words in %d sentences of %d texts", readers, *sizes)
    understood.info("The first words: %s", " | ".join(words["surface"].head(8)))
    means = rows.group_by(WORD).agg(
        pl.col(m).filter(pl.col(m) > 0).mean() for m in contents.measures
    )
    listed = words.join(means, WORD, "left", maintain_order="left")
    prepared = Prepared(listed, rows)
    for measure in contents.measures:
        regression = prepared.regression(measure)
        if regression.problem:
            raise InputError(f"{name}: {regression.problem}")
        dropped = ", ".join(f"{cause} {count}" for cause, count in regression.dropped.items())
        understood.info("%s: %d rows to fit; %s", measure, len(regression.rows), dropped)
    return prepared
