from pathlib import Path

import polars as pl

from rashisa.files.documents import read_lines
from rashisa.text.writing import SENTENCE


def main(file: Path, sentences: Path) -> None:
    parts = (part.strip() for _, line in read_lines(file) for part in SENTENCE.findall(line))
    pl.DataFrame({"text": list(filter(None, parts))}, {"text": pl.String}).write_parquet(sentences)
