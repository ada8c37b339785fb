"""Linear mixed models with crossed random intercepts, by maximum likelihood."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mixedlm
import numpy as np
import pandas as pd
import polars as pl

INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class MixedFit:
    loglik: float
    coefficients: dict[str, float]
    """By column, and `(Intercept)`. NaN for a predictor that the ones before it determine."""
    intercepts: dict[str, dict[Any, float]]
    """For each group, the estimate for each of its levels."""
    variances: dict[str, float]
    """By group."""
    residual_variance: float

    def predict(self, frame: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each row's mean and standard deviation. A new level adds its group's variance."""
        slopes = {name: value for name, value in self.coefficients.items() if not np.isnan(value)}
        mean = pl.lit(slopes.pop(INTERCEPT)) + pl.sum_horizontal(
            0, *(pl.col(n) * v for n, v in slopes.items())
        )
        variance = pl.lit(self.residual_variance)
        for group, levels in self.intercepts.items():
            shift = pl.col(group).replace_strict(levels, default=None, return_dtype=pl.Float64)
            mean, variance = (
                mean + shift.fill_null(0),
                variance + shift.is_null() * self.variances[group],
            )
        columns = frame.with_columns(_mean=mean, _deviation=variance.sqrt())
        return columns["_mean"].to_numpy(), columns["_deviation"].to_numpy()


def _independent(design: np.ndarray) -> list[int]:
    """The columns that add something to those before them, as lme4 keeps them."""
    gram = design.T @ design / len(design)
    kept: list[int] = []
    for column in range(len(gram)):
        tried = [*kept, column]
        if np.linalg.matrix_rank(gram[np.ix_(tried, tried)], tol=1e-10) == len(tried):
            kept = tried
    return kept


def fit_mixed(
    frame: pl.DataFrame | Any, response: str, fixed: Sequence[str], groups: Sequence[str]
) -> MixedFit:
    """Fit `response ~ fixed + (1 | group) + ...` to a polars or pandas frame.

    The response is taken as it is: take its logarithm first if you want one. Predictors are
    numbers or booleans. A missing value is an error, since dropping its row in one of two
    models would make their likelihoods incomparable.
    """
    numbers = {name: np.asarray(frame[name].to_numpy(), float) for name in [response, *fixed]}
    factors = {name: pd.factorize(frame[name].to_numpy()) for name in groups}
    levels = {name: codes for name, (codes, _) in factors.items()}
    gaps = [name for name, values in numbers.items() if not np.isfinite(values).all()]
    if gaps := gaps + [name for name, codes in levels.items() if (codes < 0).any()]:
        raise ValueError(f"Missing or infinite values in {', '.join(gaps)}.")
    if single := [name for name, codes in levels.items() if codes.max(initial=0) == 0]:
        raise ValueError(f"A random intercept needs two or more levels of {single[0]}.")

    # Standardised, so that the optimum does not depend on units; renamed, so that any name works.
    raw = np.array([numbers[name] for name in fixed]).reshape(len(fixed), len(frame)).T
    centre, scale = raw.mean(0), np.where(np.ptp(raw, axis=0) > 0, raw.std(0), 1)
    design = (raw - centre) / scale
    kept = _independent(design)
    data = {f"x{column}": design[:, column] for column in kept}
    terms = ["1", *data, *(f"(1|g{at})" for at in range(len(groups)))]
    data |= {f"g{at}": levels[name] for at, name in enumerate(groups)} | {"y": numbers[response]}
    control = mixedlm.lmerControl(check_singular=False, check_nlev_gtreq_5="ignore")
    fit = mixedlm.lmer(f"y ~ {' + '.join(terms)}", pd.DataFrame(data), REML=False, control=control)
    if not fit.converged:
        raise ArithmeticError(f"The mixed model of {response} did not converge.")

    estimates = fit.fixef()
    slopes = np.array([estimates.get(f"x{column}", np.nan) for column in range(len(fixed))]) / scale
    intercept = estimates[INTERCEPT] - np.nansum(slopes * centre)
    coefficients = zip([INTERCEPT, *fixed], map(float, [intercept, *slopes]), strict=True)
    random, spread = fit.ranef(), fit.VarCorr()
    intercepts, variances = {}, {}
    for at, name in enumerate(groups):
        # mixedlm sorts levels, and the codes count up, so the two orders agree.
        values = random[f"g{at}"][INTERCEPT]
        intercepts[name] = dict(zip(factors[name][1].tolist(), map(float, values), strict=True))
        variances[name] = float(spread.groups[f"g{at}"].variance[INTERCEPT])
    return MixedFit(
        float(fit.logLik().value), dict(coefficients), intercepts, variances, float(spread.residual)
    )
