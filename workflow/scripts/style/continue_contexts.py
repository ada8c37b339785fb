from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.style.other_texts import next_sentences


def main(asked: Path, model: Path, seed: int, sentences: Path) -> None:
    texts = next_sentences(load_pinned(model), pl.read_parquet(asked)["context"].to_list(), seed)
    pl.DataFrame({"text": texts}).write_parquet(sentences)
