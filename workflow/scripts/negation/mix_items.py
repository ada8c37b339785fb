from pathlib import Path

import polars as pl

from rashisa.negation.annotation import to_annotate
from rashisa.negation.items import write_items
from rashisa.negation.review import read_review


def main(
    sheet: Path, dataset: str, unedited_share: float, seed: int, mixed: Path, counts: Path
) -> None:
    edited, row = read_review(sheet, dataset)
    write_items(to_annotate(edited, unedited_share, seed), mixed)
    pl.DataFrame([row]).write_parquet(counts)
