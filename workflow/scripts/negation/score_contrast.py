from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.negation.probing import probe_negation
from rashisa.negation.questions import Questions


def main(questions: Path, model: Path, scores: Path) -> None:
    probe_negation(load_pinned(model), Questions(pl.read_parquet(questions))).write_parquet(scores)
