from pathlib import Path

import polars as pl

from rashisa.negation.shards import disagreements
from rashisa.report.tables import write_table


def main(
    sentences: list[Path],
    by_rules: list[Path],
    by_bert: list[Path],
    origins: dict[str, str],
    table: Path,
) -> None:
    parts = []
    for files in zip(sentences, by_rules, by_bert, strict=True):
        name = files[0].parent.name
        parts.append(
            disagreements(*files).with_columns(dataset=pl.lit(name), origin=pl.lit(origins[name]))
        )
    write_table(pl.concat(parts), table)
