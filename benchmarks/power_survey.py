"""Simulated L2 distances of each of the config's runs, cell by cell."""

import math
from functools import cache

import numpy as np
import polars as pl
from power_setup import CRITERIA, SETTINGS, Tables, World, published

from rashisa.survey.claims import AGAINST_INDIVIDUAL
from rashisa.survey.tables import RUN

SURVEY, SOME_NOISE = SETTINGS.survey, CRITERIA.studies["survey"].scope["some_noise"]
ROLES = ["test"] * SURVEY.evaluation.test_cells + [
    "validation"
] * SURVEY.evaluation.validation_cells
PAPER = {
    (row["questions"], row["representation"], row["noise"]): float(row["l2"])
    for row in published("survey", "distance")
}
# The paper has no figures by cell, so these are assumed. An effect that all runs share in a cell
# cancels.
CELL_BY_CONDITION, CELL_BY_RUN = 0.03, 0.02


@cache
def seed_deviation(questions: str) -> float:
    """Estimate the seeds' deviation from the paper's runs that show no trend over noise levels."""
    levels, written = ["none", "small", "medium", "large"], ["categorical", "moments"]
    level = [n for n in SURVEY.representations if questions == "unseen" or n not in written]
    l2 = [[PAPER[questions, name, noise] for noise in levels] for name in level]
    return math.sqrt(np.var(l2, axis=1, ddof=1).mean())


@cache
def _papers_gain_from_noise() -> float:
    names = SURVEY.representations
    gains = [PAPER["unseen", n, "none"] - PAPER["unseen", n, s] for n in names for s in SOME_NOISE]
    return float(np.mean(gains))


def _l2(world: World, questions: str, name: str, noise: str) -> float:
    if questions == "unseen" and noise in SOME_NOISE:
        gain = world.true_value("survey", "noise_helps_unseen", _papers_gain_from_noise(), far=0.2)
        return PAPER["unseen", name, "none"] - gain
    for claim, others in AGAINST_INDIVIDUAL.items():
        if questions == "seen" and noise == "none" and name in others:
            individual = PAPER["seen", "individual", "none"]
            gain = individual - PAPER["seen", name, "none"]
            return individual - world.true_value("survey", claim, gain, far=0.2)
    return PAPER[questions, name, noise]


@cache
def _labels() -> pl.DataFrame:
    """Return the rows' labels. One checkpoint represents the one that validation would pick."""
    runs = [(*run, questions) for questions in ["seen", "unseen"] for run in SURVEY.runs()]
    names = pl.DataFrame(runs, [*RUN, "questions"], orient="row")
    cells = pl.DataFrame({"role": ROLES}).with_row_index("cell")
    rows = names.join(cells, how="cross", maintain_order="left_right")
    return rows.with_columns(step=1, estimate=pl.lit("exact"), unparsed=0.0)


def simulate(world: World) -> Tables:
    random, runs = world.random, []
    for questions in ["seen", "unseen"]:
        for name in SURVEY.representations:
            for noise in SURVEY.noise:
                truth = _l2(world, questions, name, noise)
                by_cell = random.normal(truth, CELL_BY_CONDITION, len(ROLES))
                for _ in SURVEY.seeds_of(name, noise):
                    luck = random.normal(0, seed_deviation(questions) * world.seed_scale)
                    runs.append(random.normal(by_cell + luck, CELL_BY_RUN))
    return {"distances": _labels().with_columns(l2=np.concatenate(runs))}
