"""Simulated accuracies of telling each model's pooled sentences from people's."""

import numpy as np
import polars as pl
from power_setup import SETTINGS, Tables, World, published
from scipy.stats import beta, binom

STYLE = SETTINGS.style
FEATURES, POOLED = STYLE.stylometry.features, max(STYLE.stylometry.sentences_per_sample)
SAMPLES = 2 * (STYLE.sentences // POOLED)
PAPER = {
    (row["model"], row["features"]): float(row["accuracy"]) / 100
    for row in published("style", "accuracy")
}
# The paper has one seed, so this is assumed. It multiplies sqrt(accuracy * (1 - accuracy)).
SEED_DEVIATION = 0.05
FAR_APART = {"lstm": 0.99, "transformer": 0.99, "rnng": 0.55, "cag": 0.1}


def _accuracy(world: World, model: str, features: str) -> float:
    paper = PAPER[model, features]
    if features == "all":
        return world.true_value("style", "models_are_told_apart", paper, far=0.1)
    alike = float(np.mean([PAPER[each, features] for each in STYLE.models]))
    return {"paper": paper, "bound": alike, "inside": FAR_APART[model]}[world.truth]


def simulate(world: World) -> Tables:
    """Simulate the accuracies.

    A model's features and seeds share one sampling error, as if they all used the same texts.
    """
    models, seeds = len(STYLE.models), len(STYLE.seeds)
    truth = np.array([[[_accuracy(world, m, f) for f in FEATURES]] for m in STYLE.models])
    truth = truth.clip(
        max=1 - 0.5 / SAMPLES
    )  # A printed 100% only means that no sample was missed.
    concentration = (SEED_DEVIATION * world.seed_scale) ** -2 - 1
    luck, sampling = world.random.random((models, seeds, 1)), world.random.random((models, 1, 1))
    by_seed = beta.ppf(luck, concentration * truth, concentration * (1 - truth))
    accuracy = binom.ppf(sampling, SAMPLES, by_seed) / SAMPLES
    names = [(f"{m}@{seed}", m, f) for m in STYLE.models for seed in STYLE.seeds for f in FEATURES]
    runs = pl.DataFrame(names, ["corpus", "model", "features"], orient="row")
    sizes = {"sentences_per_sample": POOLED, "samples": SAMPLES}
    return {"runs": runs.with_columns(accuracy=accuracy.ravel(), **sizes)}
