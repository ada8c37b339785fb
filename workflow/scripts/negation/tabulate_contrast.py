from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.negation.contrast import noticing, read_contrast_set
from rashisa.report.tables import with_origin, write_table


def main(pairs: list[Path], scores: list[Path], labels: Labels, origin: str, table: Path) -> None:
    sets = {labels[file]["dataset"]: read_contrast_set(file) for file in pairs}
    rows = [
        {name: labels[file][name] for name in ["model", "dataset"]}
        | noticing(sets[labels[file]["dataset"]], pl.read_parquet(file))
        for file in scores
    ]
    write_table(with_origin(pl.DataFrame(rows, infer_schema_length=None), origin), table)
