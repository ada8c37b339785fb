"""Word pairs: their columns, and those with people's published preferences, set in sentences."""

from pathlib import Path

import polars as pl

from rashisa.files.tables import ROW, Columns, read_table, refuse

BLANK = "****"
PAIR = ["misuse", "correct"]
SENTENCE = [*PAIR, "left", "right"]
UNORDERED = pl.concat_list(PAIR).list.sort().list.join("\0").alias("pair")
MARKED = pl.format("{}<{}/{}>{}", "left", *PAIR, "right").alias("sentence")
"""A correction as the classifier and the labellers see it."""


FIGURES: Columns = {"misuse": pl.String, "correct": pl.String, "q_human": pl.Float64}
CARRIERS: Columns = dict.fromkeys([*PAIR, "sentence"], pl.String)


def read_carriers(path: Path) -> pl.DataFrame:
    carriers = read_table(path, CARRIERS, unique=list(CARRIERS))
    sides = pl.col("sentence").str.split(BLANK)
    refuse(path, carriers.filter(sides.list.len() != 2), f"a sentence needs one blank, {BLANK}")
    return carriers.select(*PAIR, left=sides.list.first(), right=sides.list.last())


def read_items(figures_file: Path, carriers_file: Path) -> pl.DataFrame:
    """One row per pair and sentence. Published figures come without counts of answers."""
    figures, carriers = read_table(figures_file, FIGURES, PAIR), read_carriers(carriers_file)
    for rows, cause in [
        (figures.filter(~pl.col("q_human").is_between(0, 1)), "q_human must be from 0 to 1"),
        (figures.filter(pl.col("misuse") == pl.col("correct")), "the two forms are the same"),
        (figures.join(carriers, PAIR, "anti"), f"{carriers_file} has no sentence for the pair"),
    ]:
        refuse(figures_file, rows, cause)
    items = figures.drop(ROW).join(carriers, PAIR).sort(*PAIR, "left", "right")
    return items.with_columns(
        item_set=pl.lit(figures_file.stem),
        answers=pl.lit(None, pl.Int64),
        correct_answers=pl.lit(None, pl.Int64),
        origin=pl.lit("people, in model-written sentences"),
    )
