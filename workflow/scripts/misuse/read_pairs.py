from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.misuse.pair_sets import distinct_texts, read_pairs


def main(files: list[Path], parsing: Parsing, pairs: Path, texts: Path) -> None:
    rows = read_pairs(files, parsing)
    rows.write_parquet(pairs)
    distinct_texts(rows).write_parquet(texts)
