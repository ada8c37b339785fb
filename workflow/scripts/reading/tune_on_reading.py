import json
from pathlib import Path

import polars as pl

from rashisa.reading.settings import Training
from rashisa.reading.tuning import Run, cross_validate


def main(
    timed: Path,
    splits: Path,
    model: Path,
    separator: str,
    language_weight: float,
    random_times: bool,
    training: Training,
    seed: int,
    work: Path,
    surprisal: Path,
    notes: Path,
    folder: Path,
) -> None:
    words, roles = pl.read_parquet(timed), pl.read_parquet(splits)
    run = Run(model, words, roles, separator, language_weight, random_times, training, seed)
    scored, by_fold = cross_validate(run, work, folder)
    scored.write_parquet(surprisal)
    notes.write_text(json.dumps(by_fold))
