from pathlib import Path

import polars as pl

from rashisa.lm.model import Dtype
from rashisa.lm.pinned import load_pinned
from rashisa.lm.tuned import load_tuned
from rashisa.misuse.preference import score_sentences


def main(sentences: Path, model: Path, adapter: list[Path], dtype: Dtype, scores: Path) -> None:
    base = load_pinned(model, dtype)
    tuned = load_tuned(base, adapter[0]) if adapter else base
    score_sentences(tuned, pl.read_parquet(sentences)).write_parquet(scores)
