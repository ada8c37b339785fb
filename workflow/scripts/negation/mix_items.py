from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.jobs.progress import understood
from rashisa.negation.annotation import to_annotate
from rashisa.negation.items import write_items
from rashisa.negation.review import read_review


def main(
    sheets: list[Path],
    parsing: Parsing,
    dataset: str,
    unedited_share: float,
    origin: str,
    seed: int,
    mixed: Path,
    counts: Path,
) -> None:
    edited, row = read_review(sheets, dataset, parsing)
    understood.info("%s", ", ".join(f"{name} {count}" for name, count in row.items()))
    write_items(to_annotate(edited, unedited_share, seed), mixed)
    pl.DataFrame([{"dataset": dataset} | row | {"origin": origin}]).write_parquet(counts)
