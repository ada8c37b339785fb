from pathlib import Path

import polars as pl

from rashisa.style.comparison import compare_styles
from rashisa.style.settings import Stylometry


def main(
    reference: Path,
    other: Path,
    most_sentences: int | None,
    stylometry: Stylometry,
    seed: int,
    runs: Path,
    importances: Path,
) -> None:
    sides = pl.read_parquet(reference), None if other == reference else pl.read_parquet(other)
    found = compare_styles(*sides, seed, most_sentences, **stylometry.model_dump())
    found.runs.write_parquet(runs)
    found.features.write_parquet(importances)
