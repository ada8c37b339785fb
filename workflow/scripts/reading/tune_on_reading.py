import json
from pathlib import Path

import polars as pl

from rashisa.reading.settings import Direct, Training
from rashisa.reading.tuning import Run, cross_validate


def main(
    timed: Path,
    splits: Path,
    model: Path,
    separator: str,
    correction: bool,
    condition: str,
    language_weight: float,
    training: Training | Direct,
    seed: int,
    work: Path,
    surprisal: Path,
    notes: Path,
    folder: Path,
) -> None:
    words, roles = pl.read_parquet(timed), pl.read_parquet(splits)
    run = Run(
        model, words, roles, separator, correction, condition, language_weight, training, seed
    )
    scored, by_fold = cross_validate(run, work, folder)
    scored.write_parquet(surprisal)
    notes.write_text(json.dumps(by_fold))
