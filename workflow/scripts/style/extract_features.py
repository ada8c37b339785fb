from pathlib import Path

import polars as pl

from rashisa.style.features import corpus_features


def main(sentences: Path, features: Path) -> None:
    corpus_features(pl.read_parquet(sentences)).write_parquet(features)
