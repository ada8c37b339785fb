from pathlib import Path

import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.negation import tables
from rashisa.report.tables import write_table


def main(counts: list[Path], seed: int, frequency: Path, pos: Path, position: Path) -> None:
    parts: dict[Path, list[pl.DataFrame]] = {frequency: [], pos: [], position: []}
    for file in counts:
        detector, dataset = file.stem.split("@")
        if (documents := pl.read_parquet(file)).is_empty():
            raise InputError(f"The data set {dataset} has no sentence.")
        key = pl.DataFrame(
            {"detector": detector, "dataset": dataset, "origin": documents["origin"][0]}
        )
        makers = [tables.frequency, tables.parts_of_speech, tables.positions]
        for rows, make in zip(parts.values(), makers, strict=True):
            rows.append(key.join(make(documents, seed), how="cross", maintain_order="right"))
    for path, rows in parts.items():
        write_table(pl.concat(rows), path)
