from pathlib import Path

import polars as pl

from rashisa.reading.conditions import fit_conditions
from rashisa.reading.evaluation import Evaluator


def main(
    times: Path,
    splits: Path,
    untuned: Path,
    tuned: list[Path],
    notes: list[Path],
    measures: list[str],
    fits: Path,
    curves: Path,
) -> None:
    rows, roles = pl.read_parquet(times), pl.read_parquet(splits)
    evaluators = {measure: Evaluator(rows, roles, measure) for measure in measures}
    found, points = fit_conditions(evaluators, untuned, tuned, notes)
    found.write_parquet(fits)
    points.write_parquet(curves)
