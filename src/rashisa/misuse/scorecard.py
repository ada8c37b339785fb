"""The misuse study's rows of the scorecard."""

import polars as pl

from rashisa.misuse.pair_sets import TEXTS, by_pair
from rashisa.misuse.tables import ceiling
from rashisa.stats.correlation import pearson
from rashisa.stats.measures import Measure, bootstrapped

NAMES = {"agency": "correlation", "survey": "survey_correlation"}
"""The measure of each item set."""
SAME_Q = 1e-4
"""Two values of Q that are closer than this differ only by rounding."""


def correlation(items: pl.DataFrame, scores: pl.DataFrame, seed: int) -> Measure:
    """Of the model's Q with people's, over the word pairs of one item set.

    The model reads both sides of the blank. People did so, and a masked model can do nothing else.
    """
    rows, name = items.join(scores, TEXTS), NAMES[items["item_set"][0]]
    pairs, counted = by_pair(rows), items.drop_nulls("answers")
    human = ceiling(counted["correct_answers"].to_numpy(), counted["answers"].to_numpy(), seed)
    ours, theirs = pairs["q"].to_numpy(), pairs["q_human"].to_numpy()
    if ours.max() - ours.min() < SAME_Q:
        note = f"A constant answer: Q is {ours[0]:.2f} for every pair, so it has no correlation."
        return Measure(name, baseline=0, human=human, n=len(pairs), note=note)
    unknown = rows.filter(pl.col("unknown_tokens") > 0).height
    unread = f"{unknown} of {len(rows)} sentences hold a token that the model does not know."
    known = {"baseline": 0, "human": human, "n": len(pairs), "note": unread if unknown else None}
    return bootstrapped(name, pearson, [ours, theirs], seed, **known)
