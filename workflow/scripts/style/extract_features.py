from pathlib import Path

import polars as pl
from tokenizers import Tokenizer

from rashisa.style.features import feature_table


def main(sentences: Path, vocabulary: Path, features: Path) -> None:
    table = feature_table(pl.read_parquet(sentences), Tokenizer.from_file(str(vocabulary)))
    table.write_parquet(features)
