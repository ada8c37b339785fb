from pathlib import Path

import polars as pl

from rashisa.lm.masked import load_pinned_masked
from rashisa.lm.pinned import load_pinned
from rashisa.misuse.preference import score_sentences


def main(sentences: Path, model: Path, masked: bool, scores: Path) -> None:
    loaded = load_pinned_masked(model) if masked else load_pinned(model)
    score_sentences(loaded, pl.read_parquet(sentences)).write_parquet(scores)
