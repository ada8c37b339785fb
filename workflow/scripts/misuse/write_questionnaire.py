from pathlib import Path

import polars as pl

from rashisa.files.sheets import keep_issued, write_sheet
from rashisa.misuse.questionnaire import HOW_TO_FILL, draw_questions, plain_forms, yahoo_upload
from rashisa.misuse.settings import Questionnaire


def main(
    dataset: Path,
    checks: Path,
    questionnaire: Questionnaire,
    seed: int,
    issued: Path,
    questions: Path,
    sheet: Path,
    upload: Path,
) -> None:
    drawn = draw_questions(pl.read_parquet(dataset), checks, questionnaire, seed)
    drawn.write_ndjson(questions)
    write_sheet(
        plain_forms(drawn, questionnaire, seed), sheet, HOW_TO_FILL, {"answer": [], "seconds": []}
    )
    yahoo_upload(drawn).write_csv(upload, separator="\t", quote_style="never")
    keep_issued(questions, issued)
