from pathlib import Path

import polars as pl

from rashisa.reading.runs import split_articles


def main(words: Path, folds: int, validation: int, seed: int, splits: Path) -> None:
    split_articles(pl.read_parquet(words)["article"], folds, validation, seed).write_parquet(splits)
