from pathlib import Path

import polars as pl

from rashisa.misuse import tables
from rashisa.misuse.figures import agreement_figure
from rashisa.report.figures import write_figure
from rashisa.report.tables import write_table


def labelled(file: Path) -> pl.DataFrame:
    """A file is named MODEL or MODEL@VARIANT. The folds dpo-0, dpo-1 and so on make up `dpo`."""
    model, _, variant = file.stem.partition("@")
    tuning = variant.partition("-")[0] or "none"
    return pl.read_parquet(file).with_columns(model=pl.lit(model), tuning=pl.lit(tuning))


def main(
    pairs: Path,
    scores: list[Path],
    seed: int,
    item_table: Path,
    alignment: Path,
    png: Path,
    pdf: Path,
) -> None:
    items = pl.read_parquet(pairs)
    by_pair = tables.item_table(items, pl.concat(map(labelled, scores), how="vertical_relaxed"))
    write_table(by_pair, item_table)
    write_table(tables.alignment_table(by_pair, items, seed), alignment)
    write_figure(agreement_figure(by_pair), png, pdf)
