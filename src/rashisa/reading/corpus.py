"""A reading corpus in our own form: a table of words and a table of reading times."""

import polars as pl

from rashisa.files.cells import FLAG, GROUP, ID, NUMBER, TEXT, WHOLE, Column, refuse
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import PLACE, Files, named, read_table
from rashisa.jobs.errors import InputError
from rashisa.reading.settings import Contents, EyeLink

WORD = ["article", "word_id"]
PREDICTORS = {
    **dict.fromkeys(["lineN", "segmentN", "length"], WHOLE.optional()),
    **dict.fromkeys(["is_first", "is_last", "is_second_last", "is_main"], FLAG.optional()),
    "freq": NUMBER.optional(),
}
OF_WORDS = {"article": ID.optional(), "word_id": WHOLE, "surface": TEXT, "sentence": ID.optional()}
OF_WORDS |= PREDICTORS
OF_TIMES = {"subj": ID.optional(), "article": ID.optional(), "word_id": WHOLE}
OF_TIMES["screenN"] = WHOLE.or_missing().optional()
IN_DATA_VIEWER = {
    "word_id": "IA_ID",
    "surface": "IA_LABEL",
    "screenN": "TRIAL_INDEX",
    "top": "IA_TOP",
    "fpt": "IA_FIRST_RUN_DWELL_TIME",
    "total": "IA_DWELL_TIME",
    "first_fixation": "IA_FIRST_FIXATION_DURATION",
    "go_past": "IA_REGRESSION_PATH_DURATION",
}
NEW_LINE_PIXELS = 10

Tables = tuple[pl.DataFrame, pl.DataFrame]
"""The table of words, in reading order with any predictors it has, and the table of times."""


def _measures(contents: Contents) -> dict[str, Column]:
    return dict.fromkeys(contents.measures, NUMBER.or_missing().coded())


def _own_predictors(contents: Contents) -> dict[str, Column]:
    numbers = dict.fromkeys(contents.covariates, NUMBER.or_missing())
    return numbers | dict.fromkeys(contents.factors, GROUP.or_missing())


def _with_article(rows: pl.DataFrame) -> pl.DataFrame:
    return rows if "article" in rows.columns else rows.with_columns(article=pl.lit("1"))


def _refuse_gaps(words: pl.DataFrame, text: list[str]) -> None:
    """Refuse a text with a missing word, which would silently change every later surprisal."""
    words = words.sort(*text, "word_id")
    after_gap = words.filter(pl.col("word_id").diff().over(text) > 1)
    refuse(after_gap, "the word's number skips one, so the text is not whole")
    ends = words.group_by(text).agg(pl.max("word_id"))["word_id"]
    firsts = words.filter(pl.struct(text).is_first_distinct())
    # A text's numbers may continue from the last word of another text.
    late = firsts.filter(pl.col("word_id") > 1, ~(pl.col("word_id") - 1).is_in(ends.implode()))
    if firsts["word_id"].min() > 1:  # type: ignore[operator]
        late = firsts
    refuse(late, "the text's first word is missing, since its numbers begin above 1")


def _checked(words: pl.DataFrame) -> pl.DataFrame:
    masked = words.filter(pl.col("surface").str.contains("^_+$").all().over("article"))
    refuse(masked, "the text is masked. A holder of its licence must fill in surface")
    _refuse_gaps(words, ["article"])
    return words.sort(WORD).drop(PLACE)


def _refuse_repeats(rows: pl.DataFrame, key: list[str]) -> None:
    key = [name for name in key if name in rows.columns]
    absent = [name for name in ["subj", "article"] if name not in key]
    advice = f". If a column tells them apart, name it as {absent[0]} in columns" if absent else ""
    repeated = rows.filter(rows.select(key).is_duplicated())
    refuse(repeated, f"the same {' and '.join(key)} stands in several rows{advice}")


def _refuse_short_totals(times: pl.DataFrame) -> None:
    if {"fpt", "total"} <= set(times.columns):
        impossible = times.filter(pl.col("total").fill_null(0) < pl.col("fpt"))
        refuse(impossible, "total is below fpt, though it includes the first pass")


def _numbered_through(rows: pl.DataFrame) -> pl.DataFrame:
    """Number the words through each article, if `word_id` restarts in each sentence.

    If there is no column `article`, each sentence becomes an article of its own.
    """
    key = [name for name in WORD if name in rows.columns]
    if "sentence" not in rows.columns or rows.n_unique([*key, "sentence"]) == rows.n_unique(key):
        return rows
    if "article" not in rows.columns:
        return rows.with_columns(article="sentence")
    order = pl.col("sentence").cast(pl.Float64, strict=False)
    refuse(rows.filter(order.is_null()), "sentence must be a number, so that its place is known")
    _refuse_gaps(rows.unique([*WORD, "sentence"]), ["article", "sentence"])
    place = pl.struct(order, "word_id").rank("dense").over("article")
    return rows.with_columns(word_id=place.cast(pl.Int64))


def _from_long(rows: pl.DataFrame) -> Tables:
    rows = _numbered_through(rows)
    _refuse_repeats(rows, ["subj", *WORD])
    _refuse_short_totals(rows)
    rows = _with_article(rows)
    of_words = [name for name in OF_WORDS if name in rows.columns and name not in WORD]
    for name in of_words:
        refuse(
            rows.filter(pl.col(name) != pl.col(name).first().over(WORD)),
            f"{name} differs between readers of one word. Does article name the text, and "
            "each version of it apart?",
        )
    words = rows.unique(WORD, keep="first")
    if "top" in words.columns and "lineN" not in of_words:
        is_new_line = (pl.col("top").diff() > NEW_LINE_PIXELS).fill_null(True)
        words = words.sort(WORD).with_columns(lineN=is_new_line.cum_sum().over("article"))
        of_words.append("lineN")
    times = rows.drop(*of_words, "top", strict=False)
    return _checked(words.select(*PLACE, *WORD, *of_words)), times


def read_long(files: Files, contents: Contents, parsing: Parsing = AS_DOCUMENTED) -> Tables:
    """Read a table with one row for each reader and word. Without `subj`, the times are means."""
    columns = OF_TIMES | OF_WORDS | _measures(contents) | _own_predictors(contents)
    return _from_long(read_table(files, columns, parsing, others=["fpt", "total"]))


def read_report(files: Files, contents: Contents, parsing: Parsing, eyelink: EyeLink) -> Tables:
    """Read a long table with Data Viewer's column names. Each trial must show one whole article."""
    names = IN_DATA_VIEWER | {"subj": eyelink.reader_column, "article": eyelink.article_column}
    changes = {"columns": names | parsing.columns, "encoding": parsing.encoding or eyelink.encoding}
    # A report has hundreds of columns, so read only those that are mapped to our names. Another
    # column could have one of our names by chance.
    listed = {n: c for n, c in (OF_TIMES | OF_WORDS).items() if n in names | parsing.columns}
    columns = listed | {"top": NUMBER.optional()} | _measures(contents) | _own_predictors(contents)
    optional = IN_DATA_VIEWER.keys() - parsing.columns.keys()
    return _from_long(read_table(files, columns, parsing.model_copy(update=changes), [], optional))


def read_tables(
    word_files: Files,
    time_files: Files,
    contents: Contents,
    of_words: Parsing = AS_DOCUMENTED,
    of_times: Parsing = AS_DOCUMENTED,
) -> Tables:
    """Read a table of words and a table of times. The user's own predictors may be in either."""
    own = {name: column.optional() for name, column in _own_predictors(contents).items()}
    per_reader = OF_TIMES | _measures(contents) | own
    words = read_table(word_files, OF_WORDS | own, of_words, WORD, [*per_reader, "fpt", "total"])
    others = [*OF_WORDS, *own, "fpt", "total"]
    times = read_table(time_files, per_reader, of_times, others=others)
    _refuse_repeats(times, ["subj", *WORD])
    _refuse_short_totals(times)
    if "article" in words and "article" not in times and words["article"].n_unique() > 1:
        raise InputError(f"{named(time_files)} has no column article, and the words have several.")
    words, times = _checked(_with_article(words)), _with_article(times)
    refuse(times.join(words, WORD, "anti"), "the table of words has no such article and word_id")
    return words.drop(name for name in own if name in times.columns and name in words), times
