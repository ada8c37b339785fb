"""The reading study's row of the scorecard."""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.reading.evidence import SHARE
from rashisa.reading.fitting import fit_reading_times
from rashisa.reading.preparation import Prepared
from rashisa.stats.measures import Measure, deviations_of_mean


def variance_explained(surprisal: pl.DataFrame, corpus: Prepared, measure: str) -> Measure:
    """People's level is 1, since the variance between words does not hold the readers' noise."""
    try:
        fit = fit_reading_times(surprisal, corpus, measure)
    except InputError as error:  # The corpus has passed its checks, so the cause is the model.
        return Measure(SHARE, baseline=0, human=1, note=str(error))
    row, pseudo_values = fit.summary, np.array(fit.evidence.values[SHARE])
    unknown = row["unknown_tokens"]
    notes = [row["note"], f"{unknown} tokens are unknown to the model." if unknown else None]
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
