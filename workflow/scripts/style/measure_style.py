from pathlib import Path

import polars as pl

from rashisa.stats.measures import write_measures
from rashisa.style.scorecard import accuracy


def main(
    contexts: Path, sentences: Path, trees: int, seed: int, origin: str, measures: Path
) -> None:
    found = accuracy(pl.read_parquet(contexts), pl.read_parquet(sentences)["text"], trees, seed)
    write_measures([found], origin, measures)
