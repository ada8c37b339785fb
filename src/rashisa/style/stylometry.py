"""How well a random forest tells two corpora apart."""

import os

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import Progress
from rashisa.style.features import FEATURES
from rashisa.style.settings import Stylometry


def draw_sides(
    human: pl.DataFrame, other: pl.DataFrame | None, most: int, random: np.random.Generator
) -> pl.DataFrame:
    """As many sentences from each side, people's first. Without `other`, two sets of people's.

    Both are shuffled: neighbours in a corpus share an author, and pools of them give a side away.
    """
    human = human[random.permutation(len(human))]
    if other is None:
        human, other = human[: len(human) // 2], human[len(human) // 2 :]
    count = min(most, len(human), len(other))
    return pl.concat([human[:count], other[random.permutation(len(other))[:count]]])


def _frequencies(sides: pl.DataFrame, feature: str, pooled: int) -> sparse.csr_array:
    """One row for each `pooled` sentences of a side: the relative frequency of each value."""
    half, values = len(sides) // 2, sides[feature].to_list()
    samples = [
        [value for sentence in values[start : start + pooled] for value in sentence]
        for side in (0, half)
        for start in range(side, side + half - pooled + 1, pooled)
    ]
    if not any(samples):
        return sparse.csr_array((len(samples), 1))
    counts = CountVectorizer(analyzer=list).fit_transform(samples)
    return sparse.csr_array(normalize(counts, "l1"))


def _accuracy(samples: sparse.csr_array, settings: Stylometry, seed: int) -> float:
    labels = np.repeat([0, 1], samples.shape[0] // 2)
    threads = int(os.environ.get("OMP_NUM_THREADS", -1))
    forest = RandomForestClassifier(settings.trees, random_state=seed, n_jobs=threads)
    folds = StratifiedKFold(settings.folds, shuffle=True, random_state=seed)
    return float((cross_val_predict(forest, samples, labels, cv=folds) == labels).mean())


def classify(
    human: pl.DataFrame, other: pl.DataFrame | None, most: int, settings: Stylometry, seed: int
) -> pl.DataFrame:
    """Cross-validated accuracy for each repeat, pool size and set of features."""
    cells = len(settings.sentences_per_sample) * len(settings.features)
    rows, progress = [], Progress("forests", settings.repeats * cells)
    for repeat in range(settings.repeats):
        random = np.random.default_rng([seed, repeat])
        sides, forest_seed = draw_sides(human, other, most, random), int(random.integers(2**31))
        for pooled in settings.sentences_per_sample:
            if len(sides) // 2 // pooled < settings.folds:
                raise InputError(
                    f"{len(sides) // 2} sentences a side are too few for {settings.folds} folds "
                    f"at {pooled} sentences a sample. Lower style.stylometry.sentences_per_sample."
                )
            blocks = {name: _frequencies(sides, name, pooled) for name in FEATURES}
            blocks["all"] = sparse.hstack(list(blocks.values()), format="csr")
            for name in settings.features:
                accuracy = _accuracy(blocks[name], settings, forest_seed)
                rows.append((repeat, pooled, name, blocks[name].shape[0], accuracy))
                progress.advance()
    columns = ["repeat", "sentences_per_sample", "features", "samples", "accuracy"]
    return pl.DataFrame(rows, columns, orient="row")
