"""Baselines: estimates of the answer distributions that use no language model."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from rashisa.survey.distances import by_cell
from rashisa.survey.representations import moments
from rashisa.survey.tables import summary
from rashisa.survey.units import Question

# A weak ridge penalty keeps the fit finite when everyone in a group gives the same answer.
LOGIT_PRIOR_VARIANCE = 25


def _logit(rows: pl.DataFrame) -> np.ndarray:
    """Fit a multinomial logit with the attributes' main effects. The shape is (cells, options)."""
    counts = np.array(rows["counts"].to_list())
    cells, options = np.nonzero(counts)
    shares = np.zeros(counts.shape)
    if len(set(options)) < 2:
        shares[:, options] = 1
        return shares
    design = MultiLabelBinarizer().fit_transform(rows["profile"].str.split("\n").to_list())
    fit = LogisticRegression(C=LOGIT_PRIOR_VARIANCE, max_iter=1000)
    fit.fit(design[cells], options, counts[cells, options])
    shares[:, fit.classes_] = fit.predict_proba(design)
    return shares


def _from_answers(rows: pl.DataFrame) -> dict[str, np.ndarray]:
    """Estimate one seen question. A cell without answers gets zeros, which count as uniform."""
    counts = np.array(rows["counts"].to_list())
    return {
        "overall": np.tile(counts.sum(0) / max(1, counts.sum()), (len(rows), 1)),
        "own_sample": counts / np.maximum(1, counts.sum(1, keepdims=True)),
        "logit": _logit(rows),
    }


def _from_truth(rows: pl.DataFrame, samples: int, seed: int) -> dict[str, np.ndarray]:
    """Zeros for uniform shares, and the truth after only sampling it or only fitting moments."""
    truths, random = np.array(rows["truth"].to_list()), np.random.default_rng(seed)
    question = Question.of(rows.row(0, named=True))
    fits = [moments.read(question, moments.write(question, truth, random)) for truth in truths]
    return {
        "uniform": np.zeros(truths.shape),
        "sampled_truth": random.multinomial(samples, truths) / samples,
        "moments_fit": np.array(fits),
    }


def _as_rows(rows: pl.DataFrame, found: dict[str, np.ndarray]) -> Iterator[pl.DataFrame]:
    for name, mass in found.items():
        values = pl.Series(mass).arr.to_list()
        yield rows.select("cell", "question", "options", baseline=pl.lit(name), mass=values)


def _same_options(answers: pl.DataFrame, fitted: pl.DataFrame) -> pl.DataFrame:
    """Estimate an unseen question from the questions that have the same options.

    The artificial survey averages their rules, and a real survey averages their fitted logits.
    """
    unseen = answers.filter(~pl.col("seen")).with_columns(baseline=pl.lit("same_options"))
    if "same_options" not in answers.columns:
        logits = fitted.filter(baseline="logit").group_by("cell", "options")
        means = logits.agg(same_options=pl.col("mass")).with_columns(
            pl.col("same_options").map_elements(
                lambda rows: np.mean(rows.to_list(), 0).tolist(), pl.List(pl.Float64)
            )
        )
        uniform = pl.lit(0.0).repeat_by(pl.col("options").list.len())
        unseen = unseen.join(means, ["cell", "options"], "left", maintain_order="left")
        unseen = unseen.with_columns(pl.col("same_options").fill_null(uniform))
    return unseen.select("cell", "question", "options", "baseline", mass="same_options")


def baseline_table(
    answers: pl.DataFrame, truths: pl.DataFrame, samples: int, seed: int
) -> pl.DataFrame:
    """The baselines are measured on the same test cells as the models."""
    tested, seen = truths.filter(role="test"), answers.filter("seen").partition_by("question")
    fitted = pl.concat(part for rows in seen for part in _as_rows(rows, _from_answers(rows)))
    bounds = [
        part
        for number, rows in enumerate(tested.partition_by("question"))
        for part in _as_rows(rows, _from_truth(rows, samples, seed + number))
    ]
    cells = by_cell(
        pl.concat([*bounds, fitted, _same_options(answers, fitted)]), tested, ["baseline"]
    )
    return summary(cells.sort("questions", maintain_order=True), ["baseline", "questions"], seed)
