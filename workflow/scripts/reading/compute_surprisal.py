from pathlib import Path

import polars as pl

from rashisa.lm.model import Dtype
from rashisa.lm.pinned import load_pinned
from rashisa.reading.surprisal import word_surprisal


def main(
    words: Path, model: Path, separator: str, correction: bool, dtype: Dtype | None, surprisal: Path
) -> None:
    found = word_surprisal(load_pinned(model, dtype), pl.read_parquet(words), separator, correction)
    found.write_parquet(surprisal)
