from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.negation.cues import disagreements
from rashisa.report.tables import write_table


def main(
    sentences: list[Path],
    by_rules: list[Path],
    by_bert: list[Path],
    labels: Labels,
    origins: dict[str, str],
    table: Path,
) -> None:
    parts = []
    for files in zip(sentences, by_rules, by_bert, strict=True):
        name = labels[files[0]]["dataset"]
        parts.append(
            disagreements(*files).with_columns(dataset=pl.lit(name), origin=pl.lit(origins[name]))
        )
    write_table(pl.concat(parts), table)
