"""Principal components of every corpus's samples, over all four features."""

from typing import NamedTuple

import numpy as np
import polars as pl
from sklearn.decomposition import PCA

from rashisa.jobs.errors import InputError
from rashisa.style.samples import draw_sides, frequencies


class Components(NamedTuple):
    scores: dict[str, np.ndarray]
    """For each corpus: (samples, components)."""
    explained: np.ndarray
    loadings: pl.DataFrame
    """Each value, with its weight in `PC1`, `PC2` and so on."""


def principal_components(
    corpora: dict[str, pl.DataFrame], most: int | None, pooled: int, count: int, seed: int
) -> Components:
    """The data is centred but not scaled, because scaling would exaggerate the rarest values."""
    samples, columns = frequencies(
        draw_sides(list(corpora.values()), most, np.random.default_rng(seed)), pooled
    )
    if count >= min(samples.shape):
        raise InputError(f"{samples.shape[0]} samples are too few for {count} components.")
    pca = PCA(count, svd_solver="arpack", random_state=seed)
    scores = np.split(pca.fit_transform(samples), len(corpora))
    weights = {f"PC{number}": row for number, row in enumerate(pca.components_, 1)}
    return Components(
        dict(zip(corpora, scores, strict=True)),
        pca.explained_variance_ratio_,
        columns.with_columns(**weights),
    )
