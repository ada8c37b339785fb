"""Estimate how well surprisal predicts the differences between words, with standard errors.

All readers read the same words, so more readers are not independent evidence about a word's
surprisal. The estimates come from mixed models of all rows. Their standard errors come from the
jackknife over units: articles, sentences or words. Instead of refitting without each unit, the
jackknife uses a closed form that holds the variances at their fitted values.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.reading.regression import Regression, gain
from rashisa.report.claims import paired
from rashisa.stats.jackknife import pseudo_values
from rashisa.stats.mixed import MixedFit

FEWEST_UNITS = 10
UNITS = {"articles": ["article"], "sentences": ["article", "sentence"], "words": ["word"]}
ERROR_RATE = 0.05
GAIN, SHARE, SLOPE = "by_word_delta_loglik", "word_variance_explained", "surprisal_slope"


def _signed_square(root: Any) -> Any:
    return root * np.abs(root)


def _signed_root(value: float) -> float:
    return math.copysign(math.sqrt(abs(value)), value)


class Sums(NamedTuple):
    """Each array holds the sum over all units, followed by the sums without each unit in turn."""

    product: np.ndarray
    surprisal: np.ndarray
    residual: np.ndarray
    of_words: np.ndarray
    """The part of `residual` that is due to the words, and not to the readers' noise."""


def _sums(rows: pl.DataFrame, measure: str, baseline: MixedFit, unit: list[str]) -> Sums:
    """Return weighted sums of squares and products of the residuals of times and of surprisal."""
    others = {name: levels for name, levels in baseline.intercepts.items() if name != "word"}
    left = rows[measure] - replace(baseline, intercepts=others).predict(rows)[0]
    predictors = [name for name, slope in baseline.coefficients.items() if not math.isnan(slope)][
        1:
    ]
    words = (
        rows.with_columns(left.alias(measure), pl.struct(unit).rle_id().alias("@unit"))
        .group_by("word", maintain_order=True)
        .agg(pl.mean(measure, "surprisal", *predictors), pl.first("article", "@unit"), pl.len())
    )
    noise = baseline.residual_variance / words["len"].to_numpy()
    weights = 1 / (baseline.variances.get("word", 0) + noise)
    article = words["article"].rle_id().to_numpy()
    spread = baseline.variances.get("article", 0)
    shrink = spread / (1 + spread * np.bincount(article, weights))

    def within_article(values: np.ndarray) -> np.ndarray:
        return np.asarray(values - (shrink * np.bincount(article, weights * values))[article])

    design = words.select(pl.lit(1.0), pl.col(predictors).cast(pl.Float64)).to_numpy()
    design = design / np.sqrt((design**2).mean(0))
    weighted = weights[:, None] * np.apply_along_axis(within_article, 0, design)
    surprisal, residual = words["surprisal"].to_numpy(), words[measure].to_numpy()
    own = surprisal - design @ np.linalg.lstsq(weighted.T @ design, weighted.T @ surprisal)[0]
    of_words = residual**2 - noise * ("word" in baseline.variances)
    terms = [own * residual, own * within_article(own), residual**2, of_words]
    by_unit = (np.bincount(words["@unit"].to_numpy(), weights * term) for term in terms)
    return Sums(*(sums.sum() - np.append(0, sums) for sums in by_unit))


def _without_each(estimate: float, closed_form: np.ndarray) -> np.ndarray:
    return np.asarray(estimate + closed_form[1:] - closed_form[0])


@dataclass(frozen=True)
class Evidence:
    """The estimates for one model. Each list holds a jackknife pseudo-value for each unit.

    The mean of a list is the estimate.
    """

    delta_loglik: float
    """The paper's ΔLogLik."""
    unit: str
    estimates: dict[str, float]
    values: dict[str, list[float]]
    """Pseudo-values of the gain, the share and the slope. Models are compared on these."""
    roots: dict[str, list[float]]
    """Pseudo-values of the signed square roots of the gain and the share.

    Near 0, only the roots are approximately normal.
    """


def weigh(regression: Regression, surprisal: pl.DataFrame) -> Evidence:
    rows, measure = regression.with_surprisal(surprisal), regression.measure
    full = regression.fit(rows, ["surprisal"])
    if math.isnan(slope := full.coefficients["surprisal"]):
        raise InputError(
            "Surprisal is the same for every word, or follows from the baseline's predictors, so "
            "it has no effect to estimate. The model may not know this text's characters."
        )
    unit = next((u for u, key in UNITS.items() if rows.n_unique(key) >= FEWEST_UNITS), "words")
    plain, by_word = regression.baseline(), regression.baseline(by_word=True)
    # Even with random weights, surprisal grows with a word's number of tokens. The baseline for the
    # share therefore includes that number.
    counted = regression.fit(rows, ["tokens"], by_word=True)
    word_full = regression.fit(rows, ["surprisal"], by_word=True)
    counted_full = regression.fit(rows, ["tokens", "surprisal"], by_word=True)
    before, after = (f.variances.get("word", f.residual_variance) for f in (counted, counted_full))
    sign = np.nan_to_num(np.sign(counted_full.coefficients["surprisal"]))
    share = sign * max(0.0, 1 - after / before) if before else math.nan
    word_gain = gain(word_full, by_word)
    gain_root = math.copysign(math.sqrt(word_gain), word_full.coefficients["surprisal"])

    slopes, gains, shares = (
        _sums(rows, measure, f, UNITS[unit]) for f in (plain, by_word, counted)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        explained = gains.product**2 / (gains.surprisal * gains.residual)
        in_gain = np.sign(gains.product) * np.sqrt(-regression.words / 2 * np.log1p(-explained))
        in_share = shares.product / np.sqrt(shares.surprisal * shares.of_words)
    gain_roots = _without_each(gain_root, in_gain)
    share_roots = _without_each(_signed_root(share), in_share)
    values = {
        GAIN: pseudo_values(word_gain, gain_roots**2),
        SHARE: pseudo_values(share, _signed_square(share_roots)),
        SLOPE: pseudo_values(slope, _without_each(slope, slopes.product / slopes.surprisal)),
    }
    roots = {
        GAIN: pseudo_values(gain_root, gain_roots),
        SHARE: pseudo_values(_signed_root(share), share_roots),
    }
    estimates = {GAIN: word_gain, SHARE: share, SLOPE: slope}
    return Evidence(gain(full, plain), unit, estimates, values, roots)


def _columns(name: str, estimate: float, low: float, high: float) -> dict[str, float | None]:
    ends = (
        (min(low, estimate), max(high, estimate)) if math.isfinite(high - low) else [math.nan] * 2
    )
    values = (None if math.isnan(value) else float(value) for value in (estimate, *ends))
    return dict(zip([name, f"{name}_low", f"{name}_high"], values, strict=True))


def _interval(by_run: list[list[float]]) -> tuple[float, float]:
    return paired("", np.array(by_run)).interval(ERROR_RATE)


def estimate_columns(name: str, runs: list[Evidence]) -> dict[str, float | None]:
    """Return the mean over one model's runs, with an interval over both runs and units."""
    low, high = _interval([(run.roots | {SLOPE: run.values[SLOPE]})[name] for run in runs])
    if name == GAIN:  # The gain is never negative, whatever the slope's sign.
        low, high = max(0, low, -high) ** 2, max(low**2, high**2)
    elif name == SHARE and math.isfinite(low):
        low, high = map(float, _signed_square(np.clip([low, high], -1, 1)))
    return _columns(name, float(np.mean([run.estimates[name] for run in runs])), low, high)


def difference_columns(
    column: str, name: str, first: list[Evidence], second: list[Evidence]
) -> dict[str, float | None]:
    """Return `first` minus `second`, paired by unit and by seed.

    `second` may hold a single run, such as the untuned model, which is paired with every seed.
    """
    gaps = np.subtract([run.values[name] for run in first], [run.values[name] for run in second])
    means = (float(np.mean([run.estimates[name] for run in runs])) for runs in (first, second))
    low, high = _interval(gaps.tolist())
    if name == SHARE and math.isfinite(low):
        low, high = max(-2, low), min(2, high)
    return _columns(column, next(means) - next(means), low, high)
