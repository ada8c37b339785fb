"""A distribution written as the parameters of a Poisson or normal distribution.

The normal distribution is cut at fixed points that are 1 apart. The first option gets the
highest values:

    いいえ   |   どちらとも言えない   |   はい
           -0.5                    0.5
"""

import re
from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri, pdtr

from rashisa.files.normal_form import squeezed
from rashisa.survey.units import Question, Representation

NUMBER = r"([0-9]{1,3}(?:\.[0-9]+)?)"
NORMAL = re.compile(rf"n\(([+-]?){NUMBER},{NUMBER}\)")
POISSON = re.compile(rf"poisson\({NUMBER}\)")
SMALLEST_SHARE = 0.004  # A share of 0 would need infinite parameters.


def _cuts(options: int) -> np.ndarray:
    return options / 2 - np.arange(1, options)


def _bin_shares(cumulative: np.ndarray) -> np.ndarray:
    return np.diff(cumulative, prepend=0, append=1).clip(min=0)


def _poisson_shares(counts_from: tuple[int, ...], rate: np.ndarray | float) -> np.ndarray:
    return _bin_shares(pdtr(np.array(counts_from[1:]) - 1, np.asarray(rate)[..., None]))


@cache
def _poisson_grid(counts_from: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    rates = np.arange(300 * (counts_from[-1] + 1)) / 100
    return rates, _poisson_shares(counts_from, rates)


def write(question: Question, shares: np.ndarray, _random: np.random.Generator) -> str:
    if question.counts_from:
        rates, binned = _poisson_grid(tuple(question.counts_from))
        return f"Poisson({rates[((binned - shares) ** 2).sum(1).argmin()]:.2f})"
    shares = shares.clip(min=SMALLEST_SHARE)
    # P(above a cut) = Φ((mean - cut) / deviation), so the probits are linear in the cuts.
    # The fitted line is exact for two or three options.
    heights, cuts = ndtri(shares.cumsum()[:-1] / shares.sum()), _cuts(len(shares))
    deviation = round(-(cuts @ cuts) / (cuts @ heights), 2) if len(cuts) > 1 else 1
    return f"N({heights.mean() * deviation:z.2f}, {deviation:.2f})"


def read(question: Question, text: str) -> list[float] | None:
    text = squeezed(text).replace("−", "-")
    if question.counts_from:
        found = POISSON.fullmatch(text)
        return (
            list(_poisson_shares(tuple(question.counts_from), float(found[1]))) if found else None
        )
    if not (found := NORMAL.fullmatch(text)) or float(found[3]) < 1e-9:
        return None
    mean, deviation = float(found[1] + found[2]), float(found[3])
    return list(_bin_shares(ndtr((mean - _cuts(len(question.options))) / deviation)))


UNIT = Representation(write, read, "greedy", subsampled=True)
