"""How well an untuned model's shares agree with those of held-out respondents.

The pairs of a group and a question are not independent. A model that misreads a question does so
for every group, and a model that misjudges a group does so on every question. So the intervals
resample whole questions, and also whole groups.
"""

import math
from dataclasses import replace

import numpy as np
import polars as pl

from rashisa.stats.intervals import Statistic
from rashisa.stats.measures import Measure, bootstrapped
from rashisa.stats.shares import ratio
from rashisa.survey.cells import group_name
from rashisa.survey.distances import completed
from rashisa.survey.notes import answer_notes, group_notes
from rashisa.survey.orders import mean_over_orders

KEY = ["group", "question"]
ROUNDING = 1e-6
"""Shares that differ by less than this differ only by floating-point error."""

Shares = list[np.ndarray]
"""One array for each question, with a row for each group and a column for each option."""
Terms = list[np.ndarray]
"""The values that a statistic adds up. Each array has one for each pair of question and group."""


def with_model_shares(truths: pl.DataFrame, replies: pl.DataFrame) -> pl.DataFrame:
    """Add the model's shares as `mass`. The rows have the same order for every model."""
    by_prompt = mean_over_orders(replies).group_by(KEY)
    shares = by_prompt.agg(mass="share", on_letters=pl.first("on_letters"))
    rows = truths.with_columns(group_name()).join(shares, KEY, "left", validate="1:1")
    if rows["mass"].has_nulls():
        raise ValueError("The model was not asked about every group and question.")
    return rows.sort("question", "group")


def _by_question(rows: pl.DataFrame, column: str) -> Shares:
    return [np.array(part[column].to_list(), float) for part in rows.partition_by("question")]


def _other_respondents(rows: pl.DataFrame) -> Shares:
    """The shares of those who were not held out. Where nobody answered, they are uniform."""
    counts = _by_question(rows, "counts")
    return [completed(each / np.maximum(1, each.sum(1, keepdims=True))) for each in counts]


def _distances(shares: Shares, truth: Shares) -> Terms:
    """Each L2 distance, and a count of 1 beside it."""
    l2 = np.concatenate([np.linalg.norm(a - b, axis=1) for a, b in zip(shares, truth, strict=True)])
    return [l2, np.ones(len(l2))]


def _group_differences(shares: Shares) -> Shares:
    """Each group's shares minus the mean of the groups.

    Each side is centred on its own mean. Subtracting people's mean from both sides would put the
    same sampling noise into both, and so raise their correlation.
    """
    centred = [each - each.mean(0) for each in shares]
    return [each * (np.abs(each).max() > ROUNDING) for each in centred]


def _products(shares: Shares, truth: Shares) -> Terms:
    """xy, x² and y² of the two sides' group differences, summed over the options."""
    pairs = zip(_group_differences(shares), _group_differences(truth), strict=True)
    return list(np.hstack([np.array([x * y, x * x, y * y]).sum(-1) for x, y in pairs]))


def _correlation(xy: np.ndarray, xx: np.ndarray, yy: np.ndarray) -> np.ndarray:
    """This is Pearson's correlation, because the differences of each question have mean 0."""
    with np.errstate(invalid="ignore"):
        return np.asarray(xy.sum(-1) / np.sqrt(xx.sum(-1) * yy.sum(-1)))


def _over_questions_and_groups(
    name: str, statistic: Statistic, terms: Terms, rows: pl.DataFrame, seed: int
) -> Measure:
    """Bootstrap the questions and the groups separately, and add the two variances.

    The noise of single pairs is then counted twice, so the interval errs on the wide side.
    """

    def over(column: str) -> Measure:
        units = rows[column].rank("dense").to_numpy() - 1
        return bootstrapped(name, statistic, [np.bincount(units, each) for each in terms], seed)

    questions, groups = over("question"), over("group")
    if (value := questions.value) is None or questions.low is None or questions.high is None:
        return questions
    if groups.low is None or groups.high is None:
        return questions
    return replace(
        questions,
        low=value - math.hypot(value - questions.low, value - groups.low),
        high=value + math.hypot(questions.high - value, groups.high - value),
        deviations=[*questions.deviations, *groups.deviations],
    )


def _within(measure: Measure, lowest: float, highest: float) -> Measure:
    if measure.low is None or measure.high is None:
        return measure
    return replace(measure, low=max(lowest, measure.low), high=min(highest, measure.high))


def survey_measures(truths: pl.DataFrame, replies: pl.DataFrame, seed: int) -> list[Measure]:
    """`distance` and `group_correlation`. `replies` are those of `ask_survey`, by order."""
    rows = with_model_shares(truths, replies)
    model, truth = _by_question(rows, "mass"), _by_question(rows, "truth")
    others, uniform = _other_respondents(rows), [completed(0 * each) for each in truth]
    of_model, of_people = _products(model, truth), _products(others, truth)
    # The two sets of people have independent sampling noise, so their product holds none of it.
    spreads = float(of_model[1].sum()), float(of_people[0].sum())
    note = " ".join(answer_notes(rows, replies) + group_notes(rows, *spreads)) or None
    between_people = float(_correlation(*of_people))
    distance = replace(
        _over_questions_and_groups("distance", ratio, _distances(model, truth), rows, seed),
        baseline=float(ratio(*_distances(uniform, truth))),
        human=float(ratio(*_distances(others, truth))),
    )
    correlation = replace(
        _over_questions_and_groups("group_correlation", _correlation, of_model, rows, seed),
        baseline=0.0,
        human=between_people if np.isfinite(between_people) else None,
    )
    measures = _within(distance, 0.0, math.sqrt(2)), _within(correlation, -1.0, 1.0)
    return [replace(measure, n=len(rows), note=note) for measure in measures]
