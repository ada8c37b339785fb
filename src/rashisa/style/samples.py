"""From corpora to balanced samples of relative frequencies."""

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from rashisa.style.features import FEATURES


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
