from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.misuse.preference import score_sentences


def main(sentences: Path, model: Path, scores: Path) -> None:
    score_sentences(load_pinned(model), pl.read_parquet(sentences)).write_parquet(scores)
