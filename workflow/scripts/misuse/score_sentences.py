from pathlib import Path

import polars as pl

from rashisa.lm.masked import load_masked
from rashisa.lm.pinned import load_pinned
from rashisa.lm.pins import read_pin
from rashisa.misuse.preference import score_sentences, score_sentences_masked


def main(sentences: Path, model: Path, masked: bool, scores: Path) -> None:
    rows = pl.read_parquet(sentences)
    if masked:
        pin = read_pin(model)
        loaded = load_masked(pin["source"], pin["revision"], pin["trust_remote_code"])
        score_sentences_masked(loaded, rows).write_parquet(scores)
    else:
        score_sentences(load_pinned(model), rows).write_parquet(scores)
