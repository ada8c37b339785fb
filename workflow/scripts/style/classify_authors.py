from pathlib import Path

import polars as pl

from rashisa.style.settings import Stylometry
from rashisa.style.stylometry import classify, telltales


def main(
    human: Path,
    other: Path,
    is_control: bool,
    most_sentences: int,
    stylometry: Stylometry,
    seed: int,
    runs: Path,
    clues: Path,
) -> None:
    sides = pl.read_parquet(human), None if is_control else pl.read_parquet(other)
    classify(*sides, most_sentences, stylometry, seed).write_parquet(runs)
    telltales(*sides, most_sentences, stylometry, seed).write_parquet(clues)
