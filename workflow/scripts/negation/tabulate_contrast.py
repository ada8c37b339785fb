from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.negation.contrast import contrast_row
from rashisa.negation.pairs import read_pairs
from rashisa.report.tables import ORIGIN, write_table


def main(
    pairs: list[Path],
    scores: list[Path],
    labels: Labels,
    origins: dict[str, str],
    seed: int,
    table: Path,
) -> None:
    sets, rows = {labels[file]["dataset"]: read_pairs(file) for file in pairs}, []
    for file in scores:
        model, dataset = labels[file]["model"], labels[file]["dataset"]
        row = contrast_row(sets[dataset], pl.read_parquet(file), seed)
        rows.append({"model": model, "dataset": dataset} | row | {ORIGIN: origins[dataset]})
    write_table(pl.DataFrame(rows, infer_schema_length=None), table)
