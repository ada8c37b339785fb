"""The paper's ten predictors, computed where a corpus lacks them."""

import math
import unicodedata
from statistics import fmean

import polars as pl
from wordfreq import get_frequency_dict, zipf_frequency

from rashisa.jobs.progress import logger
from rashisa.reading.corpus import WORD
from rashisa.text.morphology import analyse

NOT_WORDS = {"補助記号", "空白"}


def frequency(segment: str, language: str) -> float:
    """On the Zipf scale, where an unknown word is 0. In Japanese, the mean over its words."""
    if language != "ja":
        return float(zipf_frequency(segment, language))
    # wordfreq's own tokenizer for Japanese would need a second MeCab and a second dictionary.
    known = get_frequency_dict("ja")
    words = (m.surface for m in analyse(segment) if m.pos[0] not in NOT_WORDS)
    shares = [known.get(unicodedata.normalize("NFKC", word).casefold(), 1e-9) for word in words]
    return fmean(9 + math.log10(share) for share in shares) if shares else 0.0


def with_previous(words: pl.DataFrame) -> pl.DataFrame:
    """Before any filter, so that the previous word is the one that the reader saw."""
    return words.with_columns(pl.col("length", "freq").shift().over("article").name.prefix("prev_"))


def complete(words: pl.DataFrame, language: str) -> pl.DataFrame:
    """`words` must be in reading order. An article without lines counts as one line."""
    line = [pl.col("article"), pl.col("lineN").rle_id()]
    from_end = (pl.len() - pl.int_range(pl.len())).over(line)
    computed = {
        "length": pl.col("surface").str.len_chars(),
        "freq": pl.col("surface").map_elements(lambda text: frequency(text, language), pl.Float64),
        "lineN": pl.lit(1),
        "segmentN": pl.int_range(1, pl.len() + 1).over(line),
        "is_first": pl.int_range(pl.len()).over(line) == 0,
        "is_last": from_end == 1,
        "is_second_last": from_end == 2,
        "is_main": pl.lit(True),
    }
    for name, value in computed.items():
        if name not in words.columns:
            logger.info("The corpus has no %s, so it is computed", name)
            words = words.with_columns(value.alias(name))
    return with_previous(words)


def regression_rows(words: pl.DataFrame, times: pl.DataFrame) -> pl.DataFrame:
    """Each reader's times on each word, with the word's predictors and without its text."""
    times = times if "screenN" in times.columns else times.with_columns(screenN=1)
    return times.join(words.drop("surface", strict=False), WORD).sort(*WORD, "subj")
