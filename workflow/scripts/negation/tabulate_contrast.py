from pathlib import Path

import polars as pl

from rashisa.negation.contrast import noticing, read_contrast_set
from rashisa.report.tables import with_origin, write_table


def main(pairs: list[Path], scores: list[Path], origin: str, table: Path) -> None:
    sets = {file.name.removesuffix("-contrast.jsonl"): read_contrast_set(file) for file in pairs}
    rows = []
    for file in scores:
        model, dataset = file.stem.split("@")
        rows.append(
            {"model": model, "dataset": dataset} | noticing(sets[dataset], pl.read_parquet(file))
        )
    write_table(with_origin(pl.DataFrame(rows, infer_schema_length=None), origin), table)
