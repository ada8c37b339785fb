from pathlib import Path

import polars as pl

from rashisa.misuse.answers import count_answers, read_questions
from rashisa.misuse.settings import Answers
from rashisa.report.tables import with_origin, write_table


def main(
    sheet: Path, questions: list[Path], answers: Answers, origin: str, surveyed: Path, table: Path
) -> None:
    items, counts = count_answers(sheet, read_questions(questions), answers)
    with_origin(items, origin).with_columns(item_set=pl.lit("survey")).write_parquet(surveyed)
    write_table(with_origin(pl.DataFrame([counts]), origin), table)
