from pathlib import Path

import polars as pl

from rashisa.survey.generator import simulate


def main(respondents: Path, questions: Path, rules: Path, seed: int, answers: Path) -> None:
    simulate(pl.read_parquet(respondents), questions, rules, seed).write_parquet(answers)
