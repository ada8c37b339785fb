from pathlib import Path

import polars as pl

from rashisa.files.normal_form import FORM
from rashisa.survey.generator import simulate


def main(respondents: Path, questions: Path, rules: Path, seed: int, answers: Path) -> None:
    simulate(pl.read_parquet(respondents), questions, rules, seed).with_columns(
        pl.col("profile", "question").str.normalize(FORM),
        pl.col("options").list.eval(pl.element().str.normalize(FORM)),
    ).write_parquet(answers)
