"""Read BCCWJ-EyeTrack as it is released: coded rows and their code tables, with the text masked."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from rashisa.files.cells import ID, NUMBER, TEXT, WHOLE, refuse
from rashisa.files.documents import read_lines
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import PLACE, Files, named, read_table
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.reading.corpus import WORD, Tables

SEGMENT = ["sample_screen", "articleN", "lineN", "segmentN"]
FLAGS = ["is_first", "is_last", "is_second_last"]
CODED = ["article", "subj", "sample_screen", "metadata", *FLAGS]
COLUMNS = {
    **dict.fromkeys(CODED, ID),
    **dict.fromkeys(["articleN", "screenN", "lineN", "segmentN", "length"], WHOLE),
    **dict.fromkeys(["time", "count_ave_kika"], NUMBER),
}


def decode(rows_file: Path, codes_file: Path) -> pl.DataFrame:
    """Read the rows, and replace their codes with labels.

    Each line of the code table holds a column number, a column name, a label and a code.
    """
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for number, line in read_lines(codes_file):
        if line.strip():
            if len(cells := line.rstrip("\r\n").split("\t")) != 4:
                raise InputError(f"{codes_file}, line {number}: not four cells between tabs")
            labels[cells[1]][cells[3]] = cells[2]
    rows = read_table(rows_file, COLUMNS, unique=["subj", *SEGMENT])
    for name in CODED:
        unknown = rows.filter(~pl.col(name).is_in(list(labels[name])))
        refuse(unknown, f"{codes_file.name} has no such code for {name}")
    rows = rows.with_columns(pl.col(name).replace_strict(labels[name]) for name in CODED)
    return rows.with_columns(
        pl.col(FLAGS) == "TRUE", is_main=pl.col("metadata") == "", freq="count_ave_kika"
    )


def segments(rows: pl.DataFrame) -> pl.DataFrame:
    """Return each segment once, in reading order. Screens sort by number, so A_2 precedes A_10."""
    screen = pl.col("sample_screen").str.extract(r"(\d+)$").cast(pl.Int64)
    ordered = rows.unique(SEGMENT).sort("article", screen, *SEGMENT)
    return ordered.select(
        "article",
        *SEGMENT,
        *FLAGS,
        "length",
        "freq",
        "is_main",
        word_id=pl.int_range(1, pl.len() + 1).over("article"),
    )


def text_sheet(words: pl.DataFrame) -> pl.DataFrame:
    """Return the sheet to fill in.

    An article's name, such as 00001_A_PN1c_00001_A_1, contains its BCCWJ sample's id.
    """
    return words.select(
        pl.col("article").str.extract(r"(PN\w\w_\d+)").alias("sample"), *SEGMENT, "length"
    )


def _with_text(words: pl.DataFrame, files: Files, parsing: Parsing) -> pl.DataFrame:
    columns = {name: COLUMNS[name].optional() for name in SEGMENT} | {"surface": TEXT.or_blank()}
    text = read_table(files, columns, parsing)
    masked = text.filter(pl.col("surface").fill_null("_").str.contains("^_+$"))
    refuse(
        masked,
        "surface is empty or masked. Fill in each segment's text from BCCWJ, under its licence",
    )
    if set(SEGMENT) <= set(text.columns):
        refuse(text.join(words, SEGMENT, "anti"), "the corpus has no such segment")
        refuse(text.filter(text.select(SEGMENT).is_duplicated()), "the segment stands twice")
        text = words.select(SEGMENT).join(text, SEGMENT, maintain_order="left")
    lengths = text.head(len(words)).with_columns(expected=words["length"].head(len(text)))
    # In a plain list of segments, one missing row shifts all later rows, so only the first mismatch
    # is reported.
    wrong = lengths.filter(pl.col("surface").str.len_chars() != pl.col("expected")).head(1)
    if len(text) == len(words) or "lineN" not in text.columns:
        refuse(wrong, f"the segment must have {wrong['expected'].first()!s} characters")
    if len(text) != len(words):
        raise InputError(
            f"{named(files)} has {len(text)} segments, and the corpus has {len(words)}."
        )
    return words.with_columns(text["surface"])


def read_release(files: list[Path], text: Files, parsing: Parsing = AS_DOCUMENTED) -> Tables:
    fpt, fpt_codes, total, total_codes = files
    first, whole = decode(fpt, fpt_codes), decode(total, total_codes)
    key = ["subj", *SEGMENT]
    refuse(first.join(whole, key, "anti"), f"{total.name} has no such row")
    refuse(whole.join(first, key, "anti"), f"{fpt.name} has no such row")
    words = _with_text(segments(first), text, parsing)
    after_gap = words.filter(pl.col("segmentN").diff().over(SEGMENT[:3]) > 1)
    understood.info("%d segments follow one that no reader's rows hold", len(after_gap))
    times = (
        first.select(*PLACE, *key, "screenN", fpt="time")
        .join(whole.select(*key, total="time"), key)
        .join(words.select(*SEGMENT, *WORD), SEGMENT)
    )
    return words.drop("sample_screen", "articleN"), times.drop(SEGMENT)
