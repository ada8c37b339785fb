from pathlib import Path

import polars as pl

from rashisa.negation.cues import with_cues
from rashisa.negation.labels import from_rules, read_labelled, with_folds


def main(
    labelled: list[Path],
    sentences: list[Path],
    cues: list[Path],
    how_many: int | None,
    folds: int,
    seed: int,
    labels: Path,
) -> None:
    if how_many:
        rows = from_rules(with_cues(sentences, cues).collect(), how_many, seed)
    else:
        rows = pl.concat(map(read_labelled, labelled))
    with_folds(rows, folds, seed).write_parquet(labels)
