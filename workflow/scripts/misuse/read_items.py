from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.misuse.items import read_items


def main(
    files: list[Path], carriers: Path, parsing: Parsing, item_set: str, origin: str, pairs: Path
) -> None:
    items = read_items(files, carriers, origin, parsing)
    items.with_columns(item_set=pl.lit(item_set)).write_parquet(pairs)
