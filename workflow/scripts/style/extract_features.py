from pathlib import Path

import polars as pl

from rashisa.style.features import feature_table


def main(sentences: Path, features: Path) -> None:
    feature_table(pl.read_parquet(sentences)["text"].to_list()).write_parquet(features)
