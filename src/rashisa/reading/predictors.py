"""The paper's ten predictors, which are computed if a corpus lacks them, and the user's own."""

from statistics import fmean

import polars as pl
from wordfreq import zipf_frequency
from wordfreq.tokens import tokenize

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.reading.corpus import WORD
from rashisa.reading.settings import Contents

OWN = "own "
"""The prefix of each column that the user adds to the baseline."""
SENTENCE_END = r"""[。．.!?！？]["'”’」』）)]*\s*$"""
MOST_LEVELS = 100


def _frequencies(segment: str, language: str) -> list[float]:
    """Return the Zipf frequency of each word in a segment. A word that is not listed gets 0."""
    try:
        # Split Japanese with wordfreq's own tokenizer. Its list was not counted with UniDic.
        words = tokenize(segment, language) if language == "ja" else [segment]
        return [zipf_frequency(word, language) for word in words]
    except (LookupError, ValueError, ImportError) as error:
        cause = f"wordfreq has no frequencies for the language {language} ({error})"
        raise InputError(f"{cause}. Give them in a column freq.") from None


def frequency(segment: str, language: str) -> float:
    """Return a segment's Zipf frequency. In Japanese, it is the mean over the segment's words."""
    return fmean(_frequencies(segment, language) or [0])


def with_previous(words: pl.DataFrame) -> pl.DataFrame:
    """Add the previous word's length and frequency. Call this before any word is filtered out."""
    return words.with_columns(pl.col("length", "freq").shift().over("article").name.prefix("prev_"))


def complete(words: pl.DataFrame, language: str) -> pl.DataFrame:
    """Compute the predictors that the corpus lacks.

    `words` must be in reading order. An article without line numbers counts as one line.
    """
    if "freq" not in words.columns:
        found = {text: _frequencies(text, language) for text in words["surface"].unique()}
        each = [found[text] or [0.0] for text in words["surface"]]
        words = words.with_columns(
            freq=pl.Series([*map(fmean, each)]),
            not_in_list=pl.Series([own.count(0) for own in each]),
        )
        understood.info("freq is from wordfreq, which lacks %d words", words["not_in_list"].sum())
    line = [pl.col("article"), pl.col("lineN").rle_id()]
    from_end = (pl.len() - pl.int_range(pl.len())).over(line)
    ends = pl.col("surface").str.contains(SENTENCE_END).shift(fill_value=False)
    computed = {
        "length": pl.col("surface").str.len_chars(),
        "lineN": pl.lit(1),
        "segmentN": pl.int_range(1, pl.len() + 1).over(line),
        "is_first": pl.int_range(pl.len()).over(line) == 0,
        "is_last": from_end == 1,
        "is_second_last": from_end == 2,
        "is_main": pl.lit(True),
        "sentence": ends.cum_sum().over("article"),
    }
    if absent := [name for name in computed if name not in words.columns]:
        understood.info("Computed, since the corpus lacks them: %s", ", ".join(absent))
    for name in absent:
        words = words.with_columns(computed[name].alias(name))
    numbered = pl.col("sentence").rle_id().over("article").cast(pl.Int64) + 1
    return with_previous(words.with_columns(numbered))


def regression_rows(words: pl.DataFrame, times: pl.DataFrame, contents: Contents) -> pl.DataFrame:
    """Join each reader's times with the words' predictors. Drop the text and the readers' ids."""
    defaults = {"screenN": 1, "subj": 1}
    times = times.with_columns(**{n: v for n, v in defaults.items() if n not in times.columns})
    rows = times.join(words.drop("surface").with_row_index("word"), WORD)
    for name in [*contents.covariates, *contents.factors]:
        if name not in rows.columns or not rows[name].count():
            raise InputError(f"The corpus has no value of {name}, which is listed as a predictor.")
    own = [pl.col(name).alias(OWN + name) for name in contents.covariates]
    for name in contents.factors:
        if len(levels := rows[name].drop_nulls().unique().sort()) > MOST_LEVELS:
            raise InputError(
                f"The factor {name} has {len(levels)} levels, and may have {MOST_LEVELS}."
            )
        own += [(pl.col(name) == level).alias(f"{OWN}{name}={level}") for level in levels]
    rows = rows.with_columns(*own, pl.col("subj").rank("dense"))
    return rows.drop(*contents.covariates, *contents.factors).sort("word", "subj")
