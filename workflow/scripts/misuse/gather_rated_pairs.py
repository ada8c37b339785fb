from pathlib import Path

import polars as pl

from rashisa.misuse.pair_sets import distinct_texts


def main(sets: list[Path], pairs: Path, texts: Path) -> None:
    items = pl.concat(map(pl.read_parquet, sets), how="diagonal_relaxed")
    rows = items.rename({"left": "context", "right": "after"})
    rows.write_parquet(pairs)
    distinct_texts(rows).write_parquet(texts)
