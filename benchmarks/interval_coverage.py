"""How often the reading study's intervals cover the truth, in simulated corpora with word effects.

Word effects and surprisal are both autocorrelated within a text. The effects vary more where
surprisal is extreme, and part of surprisal is a count of tokens. No model runs.
"""

import argparse
import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.signal import lfilter

from rashisa.reading.evidence import SHARE, SLOPE, difference_columns, estimate_columns, weigh
from rashisa.reading.regression import BASELINE, Regression

WORD_DEVIATION, BITS_DEVIATION, STREAK = 0.1, 3, 0.3
RIVAL_KNOWS = 0.5
"""The share of the variance of a second model's surprisal that it has in common with the first."""


class Design(NamedTuple):
    articles: int
    sentences: int
    """The number of sentences in an article. Each has 12 words."""
    readers: int


DESIGNS = {
    "30 articles, 12 readers": Design(30, 2, 12),
    "one text of 36 sentences, 20 readers": Design(1, 36, 20),
    "means of 30 articles": Design(30, 2, 1),
}


def simulate(design: Design, share: float, random: np.random.Generator) -> dict[str, bool]:
    """Return whether each interval covers the truth.

    `share` is the true word_variance_explained.
    """
    length = 12 * design.sentences
    count = design.articles * length

    def streaks() -> np.ndarray:
        steps = random.normal(size=(design.articles, length))
        return lfilter([math.sqrt(1 - STREAK**2)], [1, -STREAK], steps).ravel()

    own, tokens = streaks(), random.integers(1, 4, count)
    article, place = np.divmod(np.arange(count), length)
    words = pl.DataFrame({"word": range(count), "article": article, "word_id": place})
    words = words.with_columns(
        **{name: random.normal(size=count) for name in BASELINE}, sentence=place // 12, is_main=True
    )
    noise = streaks() * np.sqrt(0.75 + 0.25 * own**2)
    effect = WORD_DEVIATION * (math.sqrt(share) * own + math.sqrt(1 - share) * noise)
    effect += 0.05 * words["length"].to_numpy() + random.normal(0, 0.05, design.articles)[article]
    rows = words.with_columns(effect=effect).join(
        pl.DataFrame(
            {"subj": range(design.readers), "pace": random.normal(5, 0.2, design.readers)}
        ),
        how="cross",
        maintain_order="left",
    )
    is_read = random.random(len(rows)) > 0.2
    by_row = random.normal(0, 0.3 * (design.readers > 1), len(rows))
    rows = rows.with_columns(time=(pl.col("pace") + pl.col("effect") + by_row).exp() * is_read)
    regression, fits = Regression(rows, "time"), []
    for known in [own, math.sqrt(RIVAL_KNOWS) * own + math.sqrt(1 - RIVAL_KNOWS) * streaks()]:
        bits = BITS_DEVIATION * known + tokens
        surprisal = words.select("article", "word_id", surprisal=bits, tokens=tokens)
        fits.append(weigh(regression, surprisal))
    variance = BITS_DEVIATION**2 + np.var([1, 2, 3])
    truths = {SHARE: share, SLOPE: WORD_DEVIATION * math.sqrt(share) * BITS_DEVIATION / variance}
    truths["difference"] = share * (1 - RIVAL_KNOWS)
    found = estimate_columns(SHARE, fits[:1]) | estimate_columns(SLOPE, fits[:1])
    found |= difference_columns("difference", SHARE, fits[:1], fits[1:])
    return {n: found[f"{n}_low"] <= truth <= found[f"{n}_high"] for n, truth in truths.items()}


def coverage(design: Design, share: float, simulations: int, seed: int) -> dict[str, float]:
    random, covered = np.random.default_rng([seed, *design, round(100 * share)]), Counter()
    for _ in range(simulations):
        covered.update(
            {name: int(holds) for name, holds in simulate(design, share, random).items()}
        )
    return {name: count / simulations for name, count in covered.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=500, help="for each row")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Corpus | Planted share | Share | Slope | Difference |\n|---|---|---|---|---|")
    for name, design in DESIGNS.items():
        for share in [0, 0.15]:
            found = coverage(design, share, options.simulations, options.seed).values()
            print(f"| {name} | {share} | {' | '.join(f'{c:.1%}' for c in found)} |", flush=True)


if __name__ == "__main__":
    main()
