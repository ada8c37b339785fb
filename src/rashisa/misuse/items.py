"""Word pairs with people's published preferences, each placed in carrier sentences."""

from pathlib import Path

import polars as pl

from rashisa.files.cells import NUMBER, TEXT, refuse
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import PLACE, Files, read_table

BLANK = "****"
PAIR = ["misuse", "correct"]
SENTENCE = [*PAIR, "left", "right"]
UNORDERED = pl.concat_list(PAIR).list.sort().list.join("\0").alias("pair")
MARKED = pl.format("{}<{}/{}>{}", "left", *PAIR, "right").alias("sentence")
"""A correction as the classifier and the labellers see it."""

FIGURES = {"misuse": TEXT, "correct": TEXT, "q_human": NUMBER, "sentence": TEXT.optional()}
CARRIERS = dict.fromkeys([*PAIR, "sentence"], TEXT)


def around_the_blank(rows: pl.DataFrame) -> pl.DataFrame:
    sides = pl.col("sentence").str.split(BLANK)
    refuse(rows.filter(sides.list.len() != 2), f"a sentence needs one blank, {BLANK}")
    return rows.select(*PAIR, left=sides.list.first(), right=sides.list.last())


def read_carriers(path: Path) -> pl.DataFrame:
    return around_the_blank(read_table(path, CARRIERS, unique=list(CARRIERS)))


def read_items(
    files: Files, carriers_file: Path, origin: str, parsing: Parsing = AS_DOCUMENTED
) -> pl.DataFrame:
    """One row per pair and sentence. Published figures come without counts of answers."""
    figures = read_table(files, FIGURES, parsing, PAIR)
    if "sentence" in figures.columns:
        carriers = around_the_blank(figures)
    else:
        carriers, origin = read_carriers(carriers_file), f"{origin}, in model-written sentences"
    for rows, cause in [
        (figures.filter(~pl.col("q_human").is_between(0, 1)), "q_human must be from 0 to 1"),
        (figures.filter(pl.col("misuse") == pl.col("correct")), "the two forms are the same"),
        (figures.join(carriers, PAIR, "anti"), f"{carriers_file} has no sentence for the pair"),
    ]:
        refuse(rows, cause)
    items = figures.drop(*PLACE, "sentence", strict=False).join(carriers, PAIR)
    return items.sort(*PAIR, "left", "right").with_columns(
        answers=pl.lit(None, pl.Int64),
        correct_answers=pl.lit(None, pl.Int64),
        origin=pl.lit(origin),
    )
