from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.style.other_texts import model_sentences


def main(model: Path, prompt: str, how_many: int, seed: int, sentences: Path) -> None:
    texts = model_sentences(load_pinned(model), prompt, how_many, seed)
    pl.DataFrame({"text": texts}).write_parquet(sentences)
