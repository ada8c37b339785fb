"""Balanced samples of two corpora, their features' frequencies, and their folds."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from rashisa.style.features import DOCUMENT, FEATURES

FEWEST_DOCUMENTS_A_FOLD = 2


class Sides(NamedTuple):
    sentences: list[pl.DataFrame]
    """Equally many from each corpus, in the order in which they are pooled."""
    folds: np.ndarray | None = None
    """Each sample's fold, side after side, where documents decide the folds."""
    documents: int | None = None
    """How many documents the side with fewer of them has."""


def draw_sides(
    corpora: list[pl.DataFrame], most: int | None, random: np.random.Generator
) -> list[pl.DataFrame]:
    """As many sentences from each corpus, shuffled, since neighbours would reveal their author."""
    count = min(map(len, corpora))
    return [
        corpus[random.permutation(len(corpus))[: min(most or count, count)]] for corpus in corpora
    ]


def has_documents(corpus: pl.DataFrame, folds: int) -> bool:
    return DOCUMENT in corpus and corpus[DOCUMENT].n_unique() >= FEWEST_DOCUMENTS_A_FOLD * folds


def halves(corpus: pl.DataFrame, folds: int, random: np.random.Generator) -> list[pl.DataFrame]:
    """Two random halves of one corpus. No document is in both."""
    if not has_documents(corpus, 2 * folds):
        corpus = corpus.drop(DOCUMENT, strict=False)[random.permutation(len(corpus))]
        return [corpus[: len(corpus) // 2], corpus[len(corpus) // 2 :]]
    numbers = (corpus[DOCUMENT].rank("dense") - 1).to_numpy()
    places = pl.Series(random.permutation(numbers.max() + 1)[numbers])
    renumbered = corpus.with_columns((places // 2).alias(DOCUMENT))
    return [renumbered.filter(places % 2 == half) for half in (0, 1)]


def sides_by_document(
    corpora: list[pl.DataFrame], folds: int, pooled: int, random: np.random.Generator
) -> Sides:
    """Each document lies in one fold, or the classifier would recognise documents and not styles.

    Documents with the same number share a fold, since two corpora often answer the same questions.
    In a corpus without documents, each sentence counts as one.
    """
    numbers = [
        corpus[DOCUMENT].to_numpy() if has_documents(corpus, folds) else np.arange(len(corpus))
        for corpus in corpora
    ]
    # Each run of `folds` numbers covers every fold, so a corpus with few documents is spread too.
    runs = max(each.max() for each in numbers) // folds + 1
    fold_of = random.permuted(np.tile(np.arange(folds), (runs, 1)), axis=1).ravel()
    parts = []
    for fold in range(folds):
        inside = [c.filter(fold_of[n] == fold) for c, n in zip(corpora, numbers, strict=True)]
        drawn = draw_sides(inside, None, random)
        parts.append([side.head(len(side) // pooled * pooled) for side in drawn])
    of_samples = np.repeat(range(folds), [len(first) // pooled for first, _ in parts])
    documents = min(len(np.unique(each)) for each in numbers)
    return Sides(
        [pl.concat(side) for side in zip(*parts, strict=True)], np.tile(of_samples, 2), documents
    )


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
