import json
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.jobs.progress import Progress
from rashisa.reading.evaluation import Evaluator, curve_rows, head_errors
from rashisa.reading.runs import ANY_MEASURE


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
    evaluators = {
        m: Evaluator(pl.read_parquet(times), pl.read_parquet(splits), m) for m in measures
    }
    runs: list[tuple[str, Path, list[Any]]] = [(f"untuned@{ANY_MEASURE}@", untuned, [])]
    runs += [
        (file.stem, file, json.loads(note.read_bytes()))
        for file, note in zip(tuned, notes, strict=True)
    ]
    rows, points, progress = [], [], Progress("models", len(runs))
    for name, file, folds in runs:
        condition, measure, seed = name.split("@")
        for each in measures if measure == ANY_MEASURE else [measure]:
            found = evaluators[each].evaluate(pl.read_parquet(file))
            rows.append({"condition": condition, "seed": seed} | found | head_errors(folds))
        points.append(
            curve_rows(folds).with_columns(condition=pl.lit(condition), measure=pl.lit(measure))
        )
        progress.advance()
    errors = dict.fromkeys(["head_mse", "mean_mse"], pl.Float64)
    pl.DataFrame(rows, schema_overrides=errors).write_parquet(fits)
    pl.concat(points).write_parquet(curves)
