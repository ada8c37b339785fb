from pathlib import Path

import polars as pl

from rashisa.reading.preparation import Prepared
from rashisa.reading.scorecard import variance_explained
from rashisa.stats.measures import write_measures


def main(
    predictors: Path, times: Path, surprisal: Path, measure: str, origin: str, measures: Path
) -> None:
    corpus = Prepared(pl.read_parquet(predictors), pl.read_parquet(times))
    found = variance_explained(pl.read_parquet(surprisal), corpus, measure)
    write_measures([found], origin, measures)
