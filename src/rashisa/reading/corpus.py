"""An eye-tracking corpus, from its table of words and its table of reading times."""

from pathlib import Path

import polars as pl

from rashisa.files.tables import ROW, Columns, read_table, refuse

WORD = ["article", "word_id"]
WORDS: Columns = {
    "article": pl.String,
    "word_id": pl.Int64,
    "surface": pl.String,
    **dict.fromkeys(["lineN", "segmentN", "length"], pl.Int64),
    **dict.fromkeys(["is_first", "is_last", "is_second_last"], pl.Boolean),
    "freq": pl.Float64,
}
TIMES: Columns = {
    **dict.fromkeys(["subj", "article"], pl.String),
    **dict.fromkeys(["word_id", "screenN"], pl.Int64),
    **dict.fromkeys(["fpt", "total"], pl.Float64),
}


def read_words(path: Path) -> pl.DataFrame:
    """In reading order, each with the length and frequency of the word before it."""
    words = read_table(path, WORDS, unique=WORD).sort(WORD)
    masked = words.filter(pl.col("surface").str.contains("^_+$").all().over("article"))
    refuse(path, masked, "the text is masked. A holder of its licence must fill in surface")
    # A lost word would change every later surprisal of its article, and nothing would show it.
    after_gap = words.filter(pl.col("word_id").diff().over("article") > 1)
    refuse(path, after_gap, "word_id skips a number, so the article's text is not whole")
    previous = pl.col("length", "freq").shift().over("article").name.prefix("prev_")
    return words.drop(ROW).with_columns(previous)


def read_times(path: Path, words: pl.DataFrame) -> pl.DataFrame:
    """Each reader's times on each word, with the word's predictors and without its text."""
    times = read_table(path, TIMES, unique=["subj", *WORD])
    refuse(path, times.filter(pl.min_horizontal("fpt", "total") < 0), "a time is negative")
    unknown = times.join(words, WORD, "anti")
    refuse(path, unknown, "the table of words has no such article and word_id")
    return times.drop(ROW).join(words.drop("surface"), WORD).sort(*WORD, "subj")
