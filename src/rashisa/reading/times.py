"""Check reading times for impossible values, and fill in the words that a reader skipped."""

import polars as pl

from rashisa.files.cells import refuse
from rashisa.files.headers import WHERE
from rashisa.files.tables import PLACE
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.reading.corpus import WORD
from rashisa.reading.settings import Contents

LOWEST_MEDIAN_MS = 20
MOST_SKIPPED = 0.9


def checked_times(times: pl.DataFrame, contents: Contents) -> pl.DataFrame:
    """Check the times, and convert them to milliseconds. A missing time becomes 0."""
    factor = 1000 if contents.unit == "s" else 1
    times = times.with_columns((pl.col(contents.measures).fill_null(0) * factor).round(9))
    for name in contents.measures:
        time, file = pl.col(name), str(times[WHERE][0]).rpartition(",")[0]
        as_missing = "If that stands for a missing time, say so as in codes: {VALUE: null}"
        refuse(times.filter(time < 0), f"{name} is negative. {as_missing}")
        refuse(
            times.filter(time > contents.longest_ms),
            f"{name} is above longest_ms, which is {contents.longest_ms:g}. {as_missing}",
        )
        median = times.select(time.filter(time > 0).median()).item()
        if median is not None and median < LOWEST_MEDIAN_MS:
            raise InputError(
                f"{file}: the median of {name} is {median:g} ms, which is too short to be a "
                "reading time. If these are seconds, set unit to s. Logarithms cannot be used."
            )
    return times.drop(PLACE)


def with_skips(times: pl.DataFrame, words: pl.DataFrame, measures: list[str]) -> pl.DataFrame:
    """Add a time of 0 for each word without a row in a text or sentence that a reader has read."""
    if "subj" not in times.columns:
        return times
    text = [name for name in ["article", "sentence"] if name in words.columns]
    shown = words.select(*text, "word_id")
    read = times.select("subj", *WORD).join(shown, WORD).select("subj", *text).unique()
    expected = int(read.join(shown.group_by(text).len(), text)["len"].cast(pl.Int64).sum())
    if len(times) < (1 - MOST_SKIPPED) * expected:
        raise InputError(
            f"Readers have a row for only {len(times)} of the {expected} words in their texts. "
            "If the others were not shown to them, name sentence in columns, or set skips to false."
        )
    if absent := expected - len(times):
        understood.info("%d words have no row for a reader, and count as skipped", absent)
    grid = read.join(shown, text).select("subj", *WORD)
    return grid.join(times, ["subj", *WORD], "left").with_columns(pl.col(measures).fill_null(0))
