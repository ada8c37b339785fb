from pathlib import Path

import polars as pl

from rashisa.reading.runs import split_articles


def main(words: Path, folds: int, validation: int, trains: bool, seed: int, splits: Path) -> None:
    articles = pl.read_parquet(words)["article"]
    split_articles(articles, folds, validation, seed, trains).write_parquet(splits)
