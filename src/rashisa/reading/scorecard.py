"""The reading study's row of the scorecard."""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.reading.corpus import WORD
from rashisa.reading.evidence import SHARE
from rashisa.reading.fitting import fit_reading_times
from rashisa.reading.predictors import OWN
from rashisa.reading.preparation import Prepared
from rashisa.stats.measures import Measure, deviations_of_mean

SCRIPTS = {"kanji": r"\p{Han}", "katakana": r"\p{Katakana}", "full stops": "。"}


def _beyond_script(surprisal: pl.DataFrame, corpus: Prepared, measure: str) -> str | None:
    """The same share after the counts of `SCRIPTS` have joined the baseline.

    In Japanese, the number of kanji alone explains much of a word's time. Any model whose surprisal
    happens to follow that number gains from it, even one with random weights.
    """
    surface = pl.col("surface").str
    counts = corpus.words.select(
        *WORD, *(surface.count_matches(p).alias(OWN + name) for name, p in SCRIPTS.items())
    )
    if not counts[f"{OWN}kanji"].sum():
        return None
    rows = corpus.rows.join(counts, WORD, maintain_order="left")
    try:
        row = fit_reading_times(surprisal, Prepared(corpus.words, rows), measure).summary
    except InputError:
        return (
            "Its surprisal cannot be told apart from the counts of kanji, katakana and full stops."
        )
    value, low, high = (row[SHARE + suffix] for suffix in ["", "_low", "_high"])
    if low is None:
        return None
    share = f"{value:z.3f} [{low:z.3f}, {high:z.3f}]"
    return f"The share after controlling for the counts of kanji, katakana and full stops: {share}."


def variance_explained(surprisal: pl.DataFrame, corpus: Prepared, measure: str) -> Measure:
    """People's level is 1, since the variance between words does not hold the readers' noise."""
    try:
        fit = fit_reading_times(surprisal, corpus, measure)
    except InputError as error:  # The corpus has passed its checks, so the cause is the model.
        return Measure(SHARE, baseline=0, human=1, note=str(error))
    row, pseudo_values = fit.summary, np.array(fit.evidence.values[SHARE])
    unknown = row["unknown_tokens"]
    notes = [
        row["note"] if row[SHARE] is None else None,
        _beyond_script(surprisal, corpus, measure),
        f"{unknown} tokens are unknown to the model." if unknown else None,
    ]
    return Measure(
        SHARE,
        value=row[SHARE],
        low=row[f"{SHARE}_low"],
        high=row[f"{SHARE}_high"],
        baseline=0,
        human=1,
        n=row["words"],
        units=row["units"],
        deviations=deviations_of_mean(pseudo_values),
        note=" ".join(filter(None, notes)) or None,
    )
