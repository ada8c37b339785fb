from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.survey.questions import questions_of
from rashisa.survey.real import read_survey
from rashisa.survey.settings import Design


def main(
    sheets: list[Path],
    questions: list[Path],
    design: Design,
    parsing: Parsing,
    of_questions: Parsing,
    seed: int,
    answers: Path,
    counts: Path,
) -> None:
    asked = questions_of(design, questions, of_questions, parsing)
    table, row = read_survey(sheets, asked, design, parsing, seed)
    table.write_parquet(answers)
    pl.DataFrame([row]).write_parquet(counts)
