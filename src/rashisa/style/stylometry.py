"""Samples of two corpora, how well a random forest tells them apart, and by what."""

import os

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize

from rashisa.jobs.progress import Progress
from rashisa.style.features import FEATURES
from rashisa.style.settings import Stylometry
from rashisa.style.sizes import require_enough


def draw_sides(
    corpora: list[pl.DataFrame], most: int, random: np.random.Generator
) -> list[pl.DataFrame]:
    """As many sentences from each, shuffled: neighbours share an author, and would give it away."""
    count = min(most, *map(len, corpora))
    return [corpus[random.permutation(len(corpus))[:count]] for corpus in corpora]


def frequencies(sides: list[pl.DataFrame], pooled: int) -> tuple[sparse.csr_array, pl.DataFrame]:
    """One row for each `pooled` sentences, side after side, and what each column counts."""
    blocks, columns = [], []
    for feature in FEATURES:
        samples = [
            [value for sentence in values[start : start + pooled] for value in sentence]
            for values in (side[feature].to_list() for side in sides)
            for start in range(0, len(values) - pooled + 1, pooled)
        ]
        # The empty value keeps a column where no sentence has the feature at all.
        counter = CountVectorizer(analyzer=list).fit([*samples, [""]])
        blocks.append(normalize(counter.transform(samples), "l1"))
        columns += [(feature, value) for value in counter.get_feature_names_out()]
    return sparse.csr_array(sparse.hstack(blocks)), pl.DataFrame(
        columns, ["features", "value"], orient="row"
    )


def _forest(settings: Stylometry, seed: int) -> RandomForestClassifier:
    threads = int(os.environ.get("OMP_NUM_THREADS", -1))
    return RandomForestClassifier(settings.trees, random_state=seed, n_jobs=threads)


def _sides(
    human: pl.DataFrame,
    other: pl.DataFrame | None,
    most: int,
    settings: Stylometry,
    random: np.random.Generator,
) -> list[pl.DataFrame]:
    if other is None:
        human = human[random.permutation(len(human))]
        human, other = human[: len(human) // 2], human[len(human) // 2 :]
    sides = draw_sides([human, other], most, random)
    require_enough(len(sides[0]), settings)
    return sides


def _authors(samples: sparse.csr_array) -> np.ndarray:
    return np.repeat([0, 1], samples.shape[0] // 2)


def classify(
    human: pl.DataFrame, other: pl.DataFrame | None, most: int, settings: Stylometry, seed: int
) -> pl.DataFrame:
    """Cross-validated accuracy. Without `other`, people are set against people.

    Only pooled samples are drawn more than once: single sentences are many already.
    """
    draws = [
        (n, pooled)
        for pooled in settings.sentences_per_sample
        for n in range(settings.repeats if pooled > 1 else 1)
    ]
    rows, progress = [], Progress("forests", len(draws) * len(settings.features))
    for repeat, pooled in draws:
        random = np.random.default_rng([seed, repeat])
        samples, columns = frequencies(_sides(human, other, most, settings, random), pooled)
        authors, own_seed = _authors(samples), int(random.integers(2**31))
        folds = StratifiedKFold(settings.folds, shuffle=True, random_state=own_seed)
        for name in settings.features:
            chosen = (
                samples
                if name == "all"
                else samples[:, (columns["features"] == name).arg_true().to_numpy()]
            )
            said = cross_val_predict(_forest(settings, own_seed), chosen, authors, cv=folds)
            rows.append((repeat, pooled, name, len(authors), float((said == authors).mean())))
            progress.advance()
    return pl.DataFrame(
        rows, ["repeat", "sentences_per_sample", "features", "samples", "accuracy"], orient="row"
    )


def telltales(
    human: pl.DataFrame, other: pl.DataFrame | None, most: int, settings: Stylometry, seed: int
) -> pl.DataFrame:
    """Each value's importance to a forest on the largest samples, and its share on each side."""
    sides = _sides(human, other, most, settings, np.random.default_rng(seed))
    samples, columns = frequencies(sides, max(settings.sentences_per_sample))
    authors = _authors(samples)
    return columns.with_columns(
        importance=_forest(settings, seed).fit(samples, authors).feature_importances_,
        human_share=samples[authors == 0].mean(0),
        model_share=samples[authors == 1].mean(0),
    )
