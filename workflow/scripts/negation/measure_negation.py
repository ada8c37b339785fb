from pathlib import Path

import polars as pl

from rashisa.negation.contrast import both_right
from rashisa.negation.pairs import read_pairs
from rashisa.stats.measures import write_measures


def main(pairs: Path, scores: Path, origin: str, seed: int, measures: Path) -> None:
    write_measures([both_right(read_pairs(pairs), pl.read_parquet(scores), seed)], origin, measures)
