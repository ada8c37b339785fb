from pathlib import Path

import polars as pl

from rashisa.misuse.items import SENTENCE


def main(sets: list[Path], contexts: list[str], pairs: Path, sentences: Path) -> None:
    items = pl.concat(map(pl.read_parquet, sets), how="diagonal_relaxed")
    items.write_parquet(pairs)
    # Models get the sentences without people's figures, so correcting one costs no GPU time.
    grid = items.select(SENTENCE).unique().join(pl.DataFrame({"context": contexts}), how="cross")
    grid.sort(grid.columns).write_parquet(sentences)
