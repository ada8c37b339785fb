from pathlib import Path

import polars as pl

from rashisa.negation import tables
from rashisa.report.tables import write_table


def main(counts: list[Path], seed: int, frequency: Path, pos: Path, position: Path) -> None:
    parts: dict[Path, list[pl.DataFrame]] = {frequency: [], pos: [], position: []}
    for documents in map(pl.read_parquet, counts):
        key = documents.select("detector", "dataset", "origin").head(1)
        makers = [tables.frequency, tables.parts_of_speech, tables.positions]
        for rows, make in zip(parts.values(), makers, strict=True):
            rows.append(key.join(make(documents, seed), how="cross", maintain_order="right"))
    for path, rows in parts.items():
        write_table(pl.concat(rows), path)
