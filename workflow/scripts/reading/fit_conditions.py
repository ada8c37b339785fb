from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.reading.evaluation import Evaluator, fit_conditions


def main(
    times: Path,
    splits: Path,
    untuned: Path,
    tuned: list[Path],
    notes: list[Path],
    labels: Labels,
    measures: list[str],
    fits: Path,
    curves: Path,
) -> None:
    rows, roles = pl.read_parquet(times), pl.read_parquet(splits)
    evaluators = {measure: Evaluator(rows, roles, measure) for measure in measures}
    found, points = fit_conditions(evaluators, untuned, tuned, notes, labels)
    found.write_parquet(fits)
    points.write_parquet(curves)
