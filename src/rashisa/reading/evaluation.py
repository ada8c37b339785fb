"""Every figure of the untuned model and of each training run, on each measure."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.jobs.progress import Progress
from rashisa.reading.regression import Regression
from rashisa.reading.runs import ANY_MEASURE


def perplexity(surprisal: pl.DataFrame) -> float:
    """By token, so it compares only models that share a tokenizer."""
    tokens = surprisal.unique("article")["tokens_in_article"].sum()
    return float(2 ** (float(surprisal["surprisal"].sum()) / int(tokens)))


class Evaluator:
    """Holds the baselines, which every model shares."""

    def __init__(self, times: pl.DataFrame, splits: pl.DataFrame, measure: str) -> None:
        self.whole = Regression(times, measure)
        tested = splits.filter(role="test").sort("fold")
        self.folds = [
            (
                self.whole.on(fold["article"]),
                self.whole.on(tested.filter(pl.col("fold") != number)["article"]),
            )
            for (number,), fold in tested.group_by("fold", maintain_order=True)
        ]

    def _by_article(self, gains: Any, total: float) -> list[float]:
        """Each article's part of the total. Rows' gains miss a little of it, which they share."""
        rows = self.whole.rows.select("article", gain=gains + (total - gains.sum()) / len(gains))
        return rows.group_by("article").agg(pl.sum("gain")).sort("article")["gain"].to_list()

    def evaluate(self, surprisal: pl.DataFrame) -> dict[str, Any]:
        whole, (first_test, _) = self.whole, self.folds[0]
        full, delta = whole.fit(surprisal)
        gains = whole.log_density(full, surprisal) - whole.log_density(whole.baseline, surprisal)
        held_out = sum(
            (
                test.log_density(rest.fit(surprisal)[0], surprisal)
                - test.log_density(rest.baseline, surprisal)
            ).sum()
            for test, rest in self.folds
        )
        return {
            "measure": whole.measure,
            "test_n": len(first_test.rows),
            "test_delta_loglik": first_test.fit(surprisal)[1],
            "n": len(whole.rows),
            "delta_loglik": delta,
            "by_article": self._by_article(gains, delta),
            "unseen_rows_delta_loglik": float(held_out),
            "spillover_delta_loglik": whole.fit(surprisal, spillover=True)[1],
            "perplexity": perplexity(surprisal),
        }


def head_errors(folds: list[dict[str, Any]]) -> dict[str, float | None]:
    """On the real times of test articles: the head's error, and that of the training mean."""
    tokens = sum(fold["timed_tokens"] for fold in folds)
    return {
        name: sum(fold["squared_errors"][at] for fold in folds) / tokens if tokens else None
        for at, name in enumerate(["head_mse", "mean_mse"])
    }


def curve_rows(folds: list[dict[str, Any]]) -> pl.DataFrame:
    rows = [(epoch, *losses) for fold in folds for epoch, losses in enumerate(fold["curve"], 1)]
    schema = {"epoch": pl.Int64, "training": pl.Float64, "validation": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def fit_conditions(
    evaluators: dict[str, Evaluator],
    untuned: Path,
    tuned: list[Path],
    notes: list[Path],
    labels: Labels,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One row for each run and measure, and the points of the training curves."""
    as_it_came = {"condition": "untuned", "measure": ANY_MEASURE, "seed": ""}
    runs: list[tuple[dict[str, str], Path, list[Any]]] = [(as_it_came, untuned, [])]
    runs += [
        (labels[file], file, json.loads(note.read_bytes()))
        for file, note in zip(tuned, notes, strict=True)
    ]
    rows, points, progress = [], [], Progress("models", len(runs))
    for run, file, folds in runs:
        condition, measure, seed = run["condition"], run["measure"], run["seed"]
        surprisal = pl.read_parquet(file)
        for each in evaluators if measure == ANY_MEASURE else [measure]:
            found = evaluators[each].evaluate(surprisal)
            rows.append({"condition": condition, "seed": seed} | found | head_errors(folds))
        points.append(
            curve_rows(folds).with_columns(condition=pl.lit(condition), measure=pl.lit(measure))
        )
        progress.advance()
    errors = dict.fromkeys(["head_mse", "mean_mse"], pl.Float64)
    return pl.DataFrame(rows, schema_overrides=errors), pl.concat(points)
