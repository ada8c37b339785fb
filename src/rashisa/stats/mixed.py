"""Linear mixed models with crossed random intercepts, by maximum likelihood."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from rashisa.stats.likelihood import Likelihood

INTERCEPT = "(Intercept)"


@dataclass(frozen=True)
class MixedFit:
    loglik: float
    coefficients: dict[str, float]
    """By column name, and `(Intercept)`.

    NaN for a predictor that is collinear with earlier ones.
    """
    standard_errors: dict[str, float]
    """The standard error of each coefficient, as lme4 computes it."""
    intercepts: dict[str, dict[Any, float]]
    """For each group, the estimated random intercept of each of its levels."""
    variances: dict[str, float]
    """The variance of each group's random intercepts."""
    residual_variance: float

    def predict(self, frame: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Return each row's predicted mean and standard deviation.

        For a level that was not in the fitted data, its group's variance is added.
        """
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


def _levels(column: Any) -> tuple[np.ndarray, pl.Series]:
    """Each row's code, which is -1 where it is missing, and the label of each code."""
    if not isinstance(column, pl.Series):
        column = pl.Series(column.astype(object).where(column.notna(), None).tolist(), strict=False)
    column = column.fill_nan(None) if column.dtype.is_float() else column
    labels = column.drop_nulls().unique(maintain_order=True)
    numbers = pl.int_range(len(labels), eager=True)
    return column.replace_strict(labels, numbers, default=-1).to_numpy(), labels


def _independent(gram: np.ndarray) -> list[int]:
    """Return the columns that are not collinear with earlier ones. lme4 keeps the same ones."""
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
    factors = {name: _levels(frame[name]) for name in groups}
    levels = {name: codes for name, (codes, _) in factors.items()}
    gaps = [name for name, values in numbers.items() if not np.isfinite(values).all()]
    if gaps := gaps + [name for name, codes in levels.items() if (codes < 0).any()]:
        raise ValueError(f"Missing or infinite values in {', '.join(gaps)}.")
    if single := [name for name, codes in levels.items() if codes.max(initial=0) == 0]:
        raise ValueError(f"A random intercept needs two or more levels of {single[0]}.")

    # Standardise the columns, so that the optimum does not depend on their units.
    columns = np.ones((len(frame), len(fixed) + 2), order="F")
    centres, scales = np.zeros(len(fixed) + 2), np.ones(len(fixed) + 2)
    for column, values in enumerate((numbers[name] for name in [*fixed, response]), 1):
        centres[column], scales[column] = values.mean(), values.std() if np.ptp(values) else np.inf
        columns[:, column] = (values - centres[column]) / scales[column]
    kept = _independent(columns[:, :-1].T @ columns[:, :-1] / len(frame))
    by_size = sorted(groups, key=lambda name: -len(factors[name][1]))
    try:
        chosen = np.ascontiguousarray(columns[:, [*kept, -1]])
        best = Likelihood(chosen, [levels[name] for name in by_size]).maximise()
    except ArithmeticError as error:
        raise ArithmeticError(f"The mixed model of {response} has no fit: {error}.") from None

    unit, names = scales[-1], [INTERCEPT, *fixed]
    to_given_units = np.diag(unit / scales[kept])
    to_given_units[0] -= (centres * unit / scales)[kept]
    estimates, errors = np.full((2, len(names)), np.nan)
    estimates[kept] = to_given_units @ best.coefficients
    estimates[0] += centres[-1]
    errors[kept] = np.sqrt(np.diag(to_given_units @ best.covariance @ to_given_units.T))
    variance = float(best.residual_variance * unit**2)
    at = {name: by_size.index(name) for name in groups}
    return MixedFit(
        loglik=float(-best.deviance / 2 - len(frame) * np.log(unit)),
        coefficients=dict(zip(names, estimates.tolist(), strict=True)),
        standard_errors=dict(zip(names, errors.tolist(), strict=True)),
        intercepts={
            name: dict(zip(labels, (unit * best.intercepts[at[name]]).tolist(), strict=True))
            for name, (_, labels) in factors.items()
        },
        variances={name: float(best.ratios[at[name]] * variance) for name in groups},
        residual_variance=variance,
    )
