from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.report.tables import stacked, with_origin, write_table
from rashisa.survey.untuned_tables import share_list, untuned_table


def main(
    truths: Path,
    replies: list[Path],
    labels: Labels,
    origin: str,
    seed: int,
    table: Path,
    shares: Path,
) -> None:
    known, found = pl.read_parquet(truths), stacked(replies, labels)
    write_table(with_origin(untuned_table(known, found, seed), origin), table)
    write_table(with_origin(share_list(known, found), origin), shares)
