from pathlib import Path

import polars as pl

from rashisa.stats.measures import write_measures
from rashisa.survey.agreement import survey_measures


def main(truths: Path, replies: Path, origin: str, seed: int, measures: Path) -> None:
    found = survey_measures(pl.read_parquet(truths), pl.read_parquet(replies), seed)
    write_measures(found, origin, measures)
