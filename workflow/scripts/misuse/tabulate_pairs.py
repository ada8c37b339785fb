from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.misuse.pair_sets import TEXTS, pair_table
from rashisa.report.tables import stacked, write_table


def main(
    pairs: list[Path],
    scores: list[Path],
    labels: Labels,
    origins: dict[str, str],
    licensed: list[str],
    seed: int,
    table: Path,
    listed: Path,
) -> None:
    rows = stacked(pairs, labels).with_columns(
        row=pl.int_range(1, pl.len() + 1).over("pair_set"),
        origin=pl.col("pair_set").replace_strict(origins),
    )
    scored = rows.join(stacked(scores, labels), ["pair_set", *TEXTS], maintain_order="left_right")
    write_table(pair_table(scored, seed), table)
    may_be_shown = ~pl.col("pair_set").is_in(licensed)
    write_table(scored.with_columns(pl.when(may_be_shown).then(pl.col(TEXTS))), listed)
