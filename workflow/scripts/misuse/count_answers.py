from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.misuse.answers import count_answers, read_questions
from rashisa.misuse.settings import Exclusions
from rashisa.report.tables import with_origin, write_table


def main(
    sheets: list[Path],
    questions: list[Path],
    exclusions: Exclusions,
    parsing: Parsing,
    origin: str,
    surveyed: Path,
    table: Path,
) -> None:
    items, counts = count_answers(sheets, read_questions(questions), exclusions, parsing)
    with_origin(items, origin).with_columns(item_set=pl.lit("survey")).write_parquet(surveyed)
    write_table(with_origin(pl.DataFrame([counts]), origin), table)
