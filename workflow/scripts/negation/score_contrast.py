from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.negation.contrast_scoring import score_options


def main(questions: Path, model: Path, scores: Path) -> None:
    score_options(load_pinned(model), pl.read_parquet(questions)).write_parquet(scores)
