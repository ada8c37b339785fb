"""How well an untuned model's shares agree with those of held-out respondents.

The questions are the units that intervals resample. The groups of one question are not
independent, because a model that misreads a question misreads it for every group.
"""

import numpy as np
import polars as pl

from rashisa.stats.measures import Measure, bootstrapped
from rashisa.survey.cells import group_name
from rashisa.survey.distances import completed
from rashisa.survey.orders import mean_over_orders

KEY = ["group", "question"]
ROUNDING = 1e-6
"""Shares that differ by less than this differ only by floating-point error."""
NEARLY_ALWAYS = 0.95
SMALL_SPREAD = 0.1
"""A model's shares count as nearly constant if they vary by less than this fraction of people's."""
FEW_ON_LETTERS = 0.5

Shares = list[np.ndarray]
"""One array for each question, with a row for each group and a column for each option."""


def with_model_shares(truths: pl.DataFrame, replies: pl.DataFrame) -> pl.DataFrame:
    """Add the model's shares as `mass`. The rows have the same order for every model."""
    by_prompt = mean_over_orders(replies).group_by(KEY)
    shares = by_prompt.agg(mass="share", on_letters=pl.first("on_letters"))
    rows = truths.with_columns(group=group_name()).join(shares, KEY, "left", validate="1:1")
    if rows["mass"].has_nulls():
        raise ValueError("The model was not asked about every group and question.")
    return rows.sort("question", "group")


def _by_question(rows: pl.DataFrame, column: str) -> Shares:
    return [np.array(part[column].to_list(), float) for part in rows.partition_by("question")]


def _other_respondents(rows: pl.DataFrame) -> Shares:
    """The shares of those who were not held out. Where nobody answered, they are uniform."""
    counts = _by_question(rows, "counts")
    return [completed(each / np.maximum(1, each.sum(1, keepdims=True))) for each in counts]


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.asarray(above.sum(-1) / below.sum(-1))


def _distance_sums(shares: Shares, truth: Shares) -> list[np.ndarray]:
    """For each question, the sum of its groups' L2 distances, and the number of those groups."""
    sums = [np.linalg.norm(a - b, axis=1).sum() for a, b in zip(shares, truth, strict=True)]
    return [np.array(sums), np.array(list(map(len, truth)))]


def _group_differences(shares: Shares) -> Shares:
    """Each group's shares minus the mean of the groups.

    Each side is centred on its own mean. Subtracting people's mean from both sides would put the
    same sampling noise into both, and so raise their correlation.
    """
    centred = [each - each.mean(0) for each in shares]
    return [each * (np.abs(each).max() > ROUNDING) for each in centred]


def _product_sums(shares: Shares, truth: Shares) -> list[np.ndarray]:
    """For each question, the sums of xy, x² and y² over the two sides' group differences."""
    pairs = zip(_group_differences(shares), _group_differences(truth), strict=True)
    return list(np.array([[(x * y).sum(), (x * x).sum(), (y * y).sum()] for x, y in pairs]).T)


def _correlation(xy: np.ndarray, xx: np.ndarray, yy: np.ndarray) -> np.ndarray:
    """This is Pearson's correlation, because the differences of each question have mean 0."""
    with np.errstate(invalid="ignore"):
        return np.asarray(xy.sum(-1) / np.sqrt(xx.sum(-1) * yy.sum(-1)))


def _variation_for_the_same_options(rows: pl.DataFrame, column: str) -> float:
    """The sum of squares of the shares, over the questions that have their options in common."""
    common = rows.filter(pl.col("question").n_unique().over("options") > 1)
    shares = (np.array(part[column].to_list()) for part in common.partition_by("options"))
    return float(sum(((each - each.mean(0)) ** 2).sum() for each in shares))


def _answer_notes(rows: pl.DataFrame, replies: pl.DataFrame) -> list[str]:
    likeliest = pl.col("letter").get(pl.col("share").arg_max())
    chosen = replies.join(rows, KEY, "semi").group_by(*KEY, "order").agg(likeliest)["letter"]
    letter, count = max(chosen.value_counts().rows(), key=lambda row: row[1])
    of_model, of_people = (_variation_for_the_same_options(rows, c) for c in ["mass", "truth"])
    notes = []
    if count >= NEARLY_ALWAYS * len(chosen):
        notes.append(
            f"It gives a constant answer: it prefers the letter {letter} in "
            f"{count / len(chosen):.0%} of the prompts, whichever option has that letter."
        )
    elif of_model < SMALL_SPREAD**2 * of_people:
        notes.append(
            "It gives a constant answer: questions with the same options get nearly the same "
            "shares, whatever they ask."
        )
    if (on_letters := rows["on_letters"].to_numpy().mean()) < FEW_ON_LETTERS:
        notes.append(f"Only {on_letters:.1%} of its probability is on the options' letters.")
    return notes


def _group_notes(model: Shares, others: Shares, truth: Shares) -> list[str]:
    if max(map(len, truth)) < 2:
        return ["No question has two groups to compare."]
    if not (of_model := _product_sums(model, truth)[1].sum()):
        return ["It ignores the group: all groups get the same shares, so there is no correlation."]
    # The two sets of people have independent sampling noise, so their product holds none of it.
    of_people = _product_sums(others, truth)[0].sum()
    if of_model < SMALL_SPREAD**2 * of_people:
        size = np.sqrt(of_model / of_people)
        return [f"It nearly ignores the group: its differences are {size:.1%} of people's in size."]
    return []


def survey_measures(truths: pl.DataFrame, replies: pl.DataFrame, seed: int) -> list[Measure]:
    """`distance` and `group_correlation`. `replies` are those of `ask_survey`, by order."""
    rows = with_model_shares(truths, replies)
    model, truth = _by_question(rows, "mass"), _by_question(rows, "truth")
    others, uniform = _other_respondents(rows), [completed(0 * each) for each in truth]
    notes = _answer_notes(rows, replies) + _group_notes(model, others, truth)
    shared = {"n": len(rows), "note": " ".join(notes) or None}
    between_people = float(_correlation(*_product_sums(others, truth)))
    distance = bootstrapped(
        "distance",
        _ratio,
        _distance_sums(model, truth),
        seed,
        baseline=float(_ratio(*_distance_sums(uniform, truth))),
        human=float(_ratio(*_distance_sums(others, truth))),
        **shared,
    )
    correlation = bootstrapped(
        "group_correlation",
        _correlation,
        _product_sums(model, truth),
        seed,
        baseline=0.0,
        human=between_people if np.isfinite(between_people) else None,
        **shared,
    )
    return [distance, correlation]
