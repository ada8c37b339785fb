"""Evaluate the untuned model and every training run."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.jobs.progress import Progress
from rashisa.reading.evaluation import Evaluator, curve_rows, head_errors
from rashisa.reading.runs import ANY_MEASURE


def fit_conditions(
    evaluators: dict[str, Evaluator], untuned: Path, tuned: list[Path], notes: list[Path]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One row for each run and measure, and the points of the training curves."""
    runs: list[tuple[str, Path, list[Any]]] = [(f"untuned@{ANY_MEASURE}@", untuned, [])]
    runs += [
        (file.stem, file, json.loads(note.read_bytes()))
        for file, note in zip(tuned, notes, strict=True)
    ]
    rows, points, progress = [], [], Progress("models", len(runs))
    for name, file, folds in runs:
        (condition, measure, seed), surprisal = name.split("@"), pl.read_parquet(file)
        for each in evaluators if measure == ANY_MEASURE else [measure]:
            found = evaluators[each].evaluate(surprisal)
            rows.append({"condition": condition, "seed": seed} | found | head_errors(folds))
        points.append(
            curve_rows(folds).with_columns(condition=pl.lit(condition), measure=pl.lit(measure))
        )
        progress.advance()
    errors = dict.fromkeys(["head_mse", "mean_mse"], pl.Float64)
    return pl.DataFrame(rows, schema_overrides=errors), pl.concat(points)
