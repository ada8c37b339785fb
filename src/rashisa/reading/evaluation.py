"""Evaluate the untuned model and each training run, on each measure of reading time."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.jobs.progress import Progress
from rashisa.reading.evidence import GAIN, weigh
from rashisa.reading.regression import CURVES, Regression, gain
from rashisa.reading.settings import ANY_MEASURE
from rashisa.reading.untuned import notes

ADDED = ["surprisal"]


def perplexity(surprisal: pl.DataFrame) -> float:
    """Return the perplexity per token. It is comparable only between models with one tokenizer."""
    return float(2 ** (float(surprisal["surprisal"].sum()) / float(surprisal["tokens"].sum())))


class Evaluator:
    """Evaluates models on one measure. The baseline regressions are fitted once, for all models."""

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
        """Return each article's part of the total gain.

        The rows' gains in log-density do not add up exactly to the total, so the difference is
        spread evenly over the rows.
        """
        rows = self.whole.rows.select("article", gain=gains + (total - gains.sum()) / len(gains))
        return rows.group_by("article").agg(pl.sum("gain")).sort("article")["gain"].to_list()

    def _on_unseen_rows(self, surprisal: pl.DataFrame) -> float | None:
        if any(rest.problem for _, rest in self.folds):
            return None
        total = 0.0
        for test, rest in self.folds:
            rows, full = (
                test.with_surprisal(surprisal),
                rest.fit(rest.with_surprisal(surprisal), ADDED),
            )
            total += (test.log_density(full, rows) - test.log_density(rest.baseline(), rows)).sum()
        return total

    def evaluate(self, surprisal: pl.DataFrame) -> dict[str, Any]:
        """Return one run's results.

        `evidence` is for all articles, and `test_evidence` for the first fold's test articles.
        """
        whole, (first_test, _) = self.whole, self.folds[0]
        found, rows = weigh(whole, surprisal), whole.with_surprisal(surprisal)
        full, baseline = whole.fit(rows, ADDED), whole.baseline()
        gains = whole.log_density(full, rows) - whole.log_density(baseline, rows)
        tested = None if first_test.problem else weigh(first_test, surprisal)
        spillover, curved = (
            whole.fit(rows, [*ADDED, "prev_surprisal"]),
            whole.fit(rows, [*CURVES, *ADDED]),
        )
        return {
            "measure": whole.measure,
            "test_n": len(first_test.rows),
            "test_delta_loglik": tested and tested.delta_loglik,
            "test_evidence": tested and json.dumps(asdict(tested)),
            "n": len(whole.rows),
            "delta_loglik": found.delta_loglik,
            "evidence": json.dumps(asdict(found)),
            "by_article": self._by_article(gains, found.delta_loglik),
            "by_unit": found.values[GAIN],
            "unseen_rows_delta_loglik": self._on_unseen_rows(surprisal),
            "spillover_delta_loglik": gain(spillover, baseline),
            "curved_delta_loglik": gain(curved, whole.baseline([*CURVES])),
            "perplexity": perplexity(surprisal),
            "note": " ".join(notes(whole, found)),
        }


def head_errors(folds: list[dict[str, Any]]) -> dict[str, float | None]:
    """Return the test errors of the head and of predicting the training mean, on real times."""
    tokens = sum(fold.get("timed_tokens", 0) for fold in folds)
    return {
        name: sum(fold["squared_errors"][at] for fold in folds) / tokens if tokens else None
        for at, name in enumerate(["head_mse", "mean_mse"])
    }


def curve_rows(folds: list[dict[str, Any]]) -> pl.DataFrame:
    rows = [(epoch, *losses) for fold in folds for epoch, losses in enumerate(fold["curve"], 1)]
    schema = {"epoch": pl.Int64, "training": pl.Float64, "validation": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)


def fit_conditions(
    evaluators: dict[str, Evaluator],
    untuned: Path,
    tuned: list[Path],
    notes: list[Path],
    labels: Labels,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return a table with one row for each run and measure, and a table of the training curves."""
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
    errors = dict.fromkeys(
        ["head_mse", "mean_mse", "test_delta_loglik", "unseen_rows_delta_loglik"], pl.Float64
    )
    return pl.DataFrame(rows, schema_overrides=errors), pl.concat(points)
