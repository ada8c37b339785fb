from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.survey.cells import ASKED, choose_questions
from rashisa.survey.questions import questions_of
from rashisa.survey.real import read_survey
from rashisa.survey.settings import Design


def main(
    sheets: list[Path],
    questions: list[Path],
    design: Design,
    parsing: Parsing,
    of_questions: Parsing,
    most_questions: int | None,
    seed: int,
    truths: Path,
    counts: Path,
    asked: Path,
) -> None:
    listed = questions_of(design, questions, of_questions, parsing)
    answers, counted = read_survey(sheets, listed, design, parsing, seed)
    rows = choose_questions(answers, most_questions, seed)
    rows.write_parquet(truths)
    rows.select(ASKED).write_parquet(asked)
    pl.DataFrame([counted]).write_csv(counts)
