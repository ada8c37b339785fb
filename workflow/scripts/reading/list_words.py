from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.reading.untuned import word_list
from rashisa.report.tables import with_origin, write_table


def main(
    words: list[Path],
    surprisals: list[Path],
    labels: Labels,
    licensed: list[str],
    origins: dict[str, str],
    table: Path,
) -> None:
    parts = []
    for file in words:
        corpus = labels[file]["corpus"]
        own = (f for f in surprisals if labels[f]["corpus"] == corpus)
        by_model = {labels[f]["model"]: pl.read_parquet(f) for f in own}
        rows = word_list(pl.read_parquet(file), by_model, corpus in licensed)
        rows = rows.select(pl.lit(corpus).alias("corpus"), pl.all())
        parts.append(with_origin(rows, origins[corpus]))
    write_table(pl.concat(parts, how="diagonal_relaxed"), table)
