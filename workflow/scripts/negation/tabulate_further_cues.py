from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.negation.cues import with_cues
from rashisa.negation.tables import further_cues
from rashisa.report.tables import with_origin, write_table


def main(
    sentences: list[Path],
    cues: list[Path],
    labels: Labels,
    kinds: list[str],
    origins: dict[str, str],
    seed: int,
    table: Path,
) -> None:
    parts = []
    for name in dict.fromkeys(labels[file]["dataset"] for file in sentences):
        own = ([f for f in files if labels[f]["dataset"] == name] for files in (sentences, cues))
        rows = further_cues(with_cues(*own), kinds, seed)
        parts.append(
            with_origin(rows.select(pl.lit(name).alias("dataset"), pl.all()), origins[name])
        )
    write_table(pl.concat(parts), table)
