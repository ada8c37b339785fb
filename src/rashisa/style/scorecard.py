"""The style study's row of the scorecard: is a model's next sentence told from the author's?"""

from dataclasses import replace

import numpy as np
import polars as pl

from rashisa.stats.measures import Measure, bootstrapped
from rashisa.stats.shares import part_columns, ratio
from rashisa.style.contexts import as_compared
from rashisa.style.features import feature_table
from rashisa.style.samples import frequencies
from rashisa.style.stylometry import is_told_right

CONSTANT_SHARE = 0.9
DEALS = 3
"""How often the author's two sentences are dealt to the two sides, to steady people's level."""


def _told_right(
    contexts: pl.DataFrame, first: pl.Series, second: pl.Series, trees: int, seed: int
) -> np.ndarray:
    """For each context, how many of its two sentences are put on the right side."""
    sides = [feature_table(list(map(as_compared, side))) for side in (first, second)]
    folds = np.tile(contexts["fold"].to_numpy(), 2)
    told = is_told_right(frequencies(sides, 1)[0], folds, trees, seed)
    return np.asarray(told.reshape(2, -1).sum(0))


def with_levels(contexts: pl.DataFrame, trees: int, seed: int) -> pl.DataFrame:
    """Add the accuracy for a unigram sampler, and for the author against the same author."""
    author, elsewhere, random = (
        contexts["author"],
        contexts["elsewhere"],
        np.random.default_rng(seed),
    )
    swaps = (pl.Series(random.random(len(contexts)) < 0.5) for _ in range(DEALS))
    deals = [(author.zip_with(swap, elsewhere), elsewhere.zip_with(swap, author)) for swap in swaps]
    return contexts.with_columns(
        baseline=_told_right(contexts, author, contexts["unigram"], trees, seed).mean() / 2,
        human=np.mean([_told_right(contexts, *deal, trees, seed) for deal in deals]) / 2,
    )


def _note(sentences: pl.Series, out_of: int) -> str | None:
    notes = []
    if sentences.value_counts()["count"].max() >= CONSTANT_SHARE * len(sentences):  # type: ignore[operator]
        notes.append("A constant answer: it writes the same after nearly every context.")
    if empty := (sentences == "").sum():
        notes.append(f"For {empty} contexts it wrote nothing, which counts as an empty sentence.")
    if len(sentences) < out_of:
        notes.append(f"A sample of the {out_of:,} contexts.")
    return " ".join(notes) or None


def accuracy(contexts: pl.DataFrame, sentences: pl.Series, trees: int, seed: int) -> Measure:
    """`contexts` is from `with_levels`. The interval resamples documents."""
    right = _told_right(contexts, contexts["author"], sentences, trees, seed)
    by_document = (
        contexts.with_columns(right=right)
        .group_by("document", maintain_order=True)
        .agg(pl.sum("right"), sentences=2 * pl.len())
    )
    counts = [by_document["right"], by_document["sentences"]]
    measure = bootstrapped(
        "accuracy",
        ratio,
        [each.to_numpy() for each in counts],
        seed,
        baseline=contexts["baseline"][0],
        human=contexts["human"][0],
        n=len(contexts),
        note=_note(sentences, contexts["out_of"][0]),
    )
    _, low, high = part_columns("accuracy", counts[0], counts[1], seed).values()
    return replace(measure, low=low, high=high)
