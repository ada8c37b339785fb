from pathlib import Path

import polars as pl

from rashisa.files.normal_form import FORM
from rashisa.negation.contrast import read_contrast_set
from rashisa.negation.prompts import read_prompts


def main(pairs: Path, prompts: Path, questions: Path) -> None:
    asked = pl.col("original", "removed") + f"\n{read_prompts(prompts).contrast.strip()}\n"
    read_contrast_set(pairs).select(
        "id", asked.str.normalize(FORM), pl.col("options").list.len()
    ).write_parquet(questions)
