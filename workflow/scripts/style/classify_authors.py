from pathlib import Path

import polars as pl

from rashisa.style.settings import Stylometry
from rashisa.style.stylometry import classify


def main(
    human: Path,
    other: Path,
    corpus: str,
    most_sentences: int,
    stylometry: Stylometry,
    seed: int,
    runs: Path,
) -> None:
    rival = None if corpus == "human" else pl.read_parquet(other)
    accuracy = classify(pl.read_parquet(human), rival, most_sentences, stylometry, seed)
    accuracy.with_columns(model=pl.lit(corpus.split("/")[0])).write_parquet(runs)
