from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.style.own_texts import read_texts


def main(files: list[Path], parsing: Parsing, sentences: Path, counts: Path) -> None:
    texts, row = read_texts(files, parsing)
    texts.write_parquet(sentences)
    pl.DataFrame([row]).write_parquet(counts)
