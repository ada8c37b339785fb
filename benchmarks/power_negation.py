"""Simulated counts of negated sentences and of auxiliaries, document by document."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from power_setup import Tables, World, published
from scipy.stats import gamma


class Shape(NamedTuple):
    documents: int
    size_variation: float
    """The standard deviation of the documents' sizes, divided by their mean."""
    negated_correlation: float
    auxiliary_correlation: float
    """Both are intraclass correlations, within a document."""


# These were measured with the rule-based detector. docs/claims.md names the data.
SHAPES = {
    "jcola": Shape(37, 2.04, 0.039, 0.042),
    "jsts": Shape(10_466, 0.46, 0.14, 0.67),
    "jnli": Shape(10_070, 0.64, 0.31, 0.56),
    "jsquad_context": Shape(850, 1.49, 0.011, 0.006),
    "jsquad_question": Shape(850, 1.48, 0.010, 0.036),
    "jcommonsenseqa": Shape(10_058, 0, 0, 0),
    "bccwj": Shape(28_934, 1.60, 0.088, 0.013),
}
COUNTS = {row["dataset"]: row for row in published("negation", "frequency")}
AUXILIARIES = {
    row["dataset"]: float(row["share"]) / 100
    for row in published("negation", "pos")
    if row["pos"] == "助動詞"
}
JUDGED_CUES = {row["dataset"]: int(row["kept"]) for row in published("negation", "removal")}


def _count(dataset: str, column: str) -> int:
    return int(COUNTS[dataset][column].replace(",", ""))


def _negated_share(dataset: str) -> float:
    return _count(dataset, "negated") / _count(dataset, "sentences")


@cache
def _sizes(dataset: str) -> np.ndarray:
    """Return each document's number of sentences, at even quantiles of a gamma distribution."""
    shape, sentences = SHAPES[dataset], _count(dataset, "sentences")
    quantiles = (np.arange(shape.documents) + 0.5) / shape.documents
    sizes = gamma.ppf(quantiles, max(shape.size_variation, 0.01) ** -2)
    return np.maximum(1, (sizes * sentences / sizes.sum()).round()).astype(int)


def _hits(trials: np.ndarray, share: float, correlation: float, world: World) -> np.ndarray:
    if not correlation:
        return world.random.binomial(trials, share)
    concentration = 1 / correlation - 1
    chances = world.random.beta(concentration * share, concentration * (1 - share), len(trials))
    return world.random.binomial(trials, chances)


def _documents(name: str, world: World) -> pl.DataFrame:
    general, share = _negated_share("bccwj"), _negated_share(name)
    shape, sizes = SHAPES[name], _sizes(name)
    # Cues are drawn independently of negated sentences, so that their expected number is always the
    # paper's.
    cues = _hits(sizes, _count(name, "cues") / sizes.sum(), shape.negated_correlation, world)
    if name != "bccwj":
        gap = world.true_value("negation", "less_than_general_text", general - share, far=0.15)
        share = general - gap
    auxiliary = world.true_value("negation", "auxiliaries_dominate", AUXILIARIES[name], far=0.49)
    return pl.DataFrame(
        {
            "sentences": sizes,
            "negated": _hits(sizes, share, shape.negated_correlation, world),
            "cues": cues,
            "助動詞": _hits(cues, auxiliary, shape.auxiliary_correlation, world),
        }
    )


def _importance(row: dict[str, str], world: World) -> dict[str, Any]:
    share = world.true_value("negation", "most_cues_matter", float(row["important"]) / 100, 0.45)
    cues = JUDGED_CUES[row["dataset"]]
    return row | {"n": cues, "important": world.random.binomial(cues, share) / cues}


def simulate(world: World) -> Tables:
    judged = [_importance(row, world) for row in published("negation", "importance")]
    counts = (
        _documents(name, world).with_columns(detector=pl.lit("bert"), dataset=pl.lit(name))
        for name in SHAPES
    )
    return {"counts": pl.concat(counts, how="vertical_relaxed"), "importance": pl.DataFrame(judged)}
