from pathlib import Path

import polars as pl

from rashisa.lm.masked import load_pinned_masked
from rashisa.lm.pinned import load_pinned
from rashisa.misuse.preference import measure_preference


def main(texts: Path, model: Path, masked: bool, scores: Path) -> None:
    loaded = load_pinned_masked(model) if masked else load_pinned(model)
    measure_preference(loaded, pl.read_parquet(texts)).write_parquet(scores)
