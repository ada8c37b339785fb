from pathlib import Path

import polars as pl

from rashisa.misuse.items import read_items


def main(
    figures: list[Path], carriers: Path, contexts: list[str], pairs: Path, sentences: Path
) -> None:
    items = pl.concat(read_items(file, carriers) for file in figures)
    items.write_parquet(pairs)
    # Without people's figures, so that correcting one of those costs no GPU time.
    texts = items.drop("item_set", "q_human").unique()
    grid = texts.join(pl.DataFrame({"context": contexts}), how="cross")
    grid.sort(grid.columns).write_parquet(sentences)
