"""How well a random forest tells two corpora apart, and which features it uses."""

import os

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict

from rashisa.jobs.progress import Progress
from rashisa.style.samples import (
    Sides,
    draw_sides,
    frequencies,
    halves,
    has_documents,
    sides_by_document,
)
from rashisa.style.settings import Stylometry
from rashisa.style.sizes import require_enough

RUN_COLUMNS = ["repeat", "sentences_per_sample", "features", "samples", "units", "accuracy"]


def _random_forest(trees: int, seed: int) -> RandomForestClassifier:
    threads = int(os.environ.get("OMP_NUM_THREADS", -1))
    return RandomForestClassifier(trees, random_state=seed, n_jobs=threads)


def _sides(
    reference: pl.DataFrame,
    other: pl.DataFrame | None,
    most: int | None,
    settings: Stylometry,
    pooled: int,
    random: np.random.Generator,
) -> Sides:
    corpora = halves(reference, settings.folds, random) if other is None else [reference, other]
    require_enough(min(most or len(reference), *map(len, corpora)), settings)
    if not any(has_documents(corpus, settings.folds) for corpus in corpora):
        return Sides(draw_sides(corpora, most, random))
    sides = sides_by_document(corpora, settings.folds, pooled, random)
    require_enough(len(sides.sentences[0]), settings, "With each document in one fold, a side")
    return sides


def _authors(samples: sparse.csr_array) -> np.ndarray:
    return np.repeat([0, 1], samples.shape[0] // 2)


def is_told_right(
    samples: sparse.csr_array, folds: int | np.ndarray, trees: int, seed: int
) -> np.ndarray:
    """For each sample, whether its side is predicted when its fold is held out.

    `folds` is each sample's fold, or the number of random ones.
    """
    split = (
        StratifiedKFold(folds, shuffle=True, random_state=seed)
        if isinstance(folds, int)
        else PredefinedSplit(folds)
    )
    authors = _authors(samples)
    said = cross_val_predict(_random_forest(trees, seed), samples, authors, cv=split)
    return np.asarray(said == authors)


def classify(
    reference: pl.DataFrame,
    other: pl.DataFrame | None,
    most: int | None,
    settings: Stylometry,
    seed: int,
) -> pl.DataFrame:
    """Cross-validated accuracy. Without `other`, one half of `reference` is set against the other.

    Only pooled samples are drawn more than once, since single sentences are already many.
    `units` counts the independent things behind an accuracy: its samples, or its documents.
    """
    draws = [
        (n, pooled)
        for pooled in settings.sentences_per_sample
        for n in range(settings.repeats if pooled > 1 else 1)
    ]
    rows, progress = [], Progress("random forests", len(draws) * len(settings.features))
    for repeat, pooled in draws:
        random = np.random.default_rng([seed, repeat])
        sides = _sides(reference, other, most, settings, pooled, random)
        samples, columns = frequencies(sides.sentences, pooled)
        count, own_seed = samples.shape[0], int(random.integers(2**31))
        folds = settings.folds if sides.folds is None else sides.folds
        units = count if sides.documents is None else min(count, 2 * sides.documents)
        for name in settings.features:
            chosen = (
                samples
                if name == "all"
                else samples[:, (columns["features"] == name).arg_true().to_numpy()]
            )
            accuracy = is_told_right(chosen, folds, settings.trees, own_seed).mean()
            rows.append((repeat, pooled, name, count, units, float(accuracy)))
            progress.advance()
    return pl.DataFrame(rows, RUN_COLUMNS, orient="row")


def feature_importances(
    reference: pl.DataFrame,
    other: pl.DataFrame | None,
    most: int | None,
    settings: Stylometry,
    seed: int,
) -> pl.DataFrame:
    """Each value's importance on the largest samples, and its share on each side."""
    pooled = max(settings.sentences_per_sample)
    sides = _sides(reference, other, most, settings, pooled, np.random.default_rng(seed))
    samples, columns = frequencies(sides.sentences, pooled)
    authors = _authors(samples)
    return columns.with_columns(
        importance=_random_forest(settings.trees, seed).fit(samples, authors).feature_importances_,
        share_a=samples[authors == 0].mean(0),
        share_b=samples[authors == 1].mean(0),
    )
