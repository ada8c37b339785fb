"""The likelihood of a linear model with crossed random intercepts, from cross-products alone.

Let γ be each group's variance divided by the residual variance, so that V = I + Σ γ ZZ'. The group
with the most levels has a diagonal Z'Z, so it is eliminated in closed form. What remains is a dense
matrix with one row for each level of the other groups. The cost of the search therefore does not
depend on the number of data rows.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, optimize, sparse

MOST_OTHER_LEVELS = 10_000
DENSE_UP_TO_CELLS = 20_000_000
SEARCHES = 3
LARGEST_RATIO = 1e10
FLAT_ENOUGH = 1e-2
"""The search has converged when the deviance's slope in each log ratio is below this.

The remaining error is then below 1e-4.
"""


class Solution(NamedTuple):
    deviance: float
    gradient: np.ndarray
    ratios: np.ndarray
    coefficients: np.ndarray
    covariance: np.ndarray
    residual_variance: float
    intercepts: list[np.ndarray]


def _indicators(codes: np.ndarray) -> Any:
    """Z', with a row for each level."""
    columns = np.arange(len(codes) + 1)
    return sparse.csc_array((np.ones(len(codes)), codes, columns), (codes.max() + 1, len(codes)))


def _dense(matrix: Any) -> np.ndarray:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


class Likelihood:
    def __init__(self, columns: np.ndarray, groups: list[np.ndarray]) -> None:
        """Compute the cross-products.

        `columns` holds the fixed terms and then the response. `groups` holds each group's level
        codes, starting with the group that has the most levels.
        """
        self.rows, self.sizes = len(columns), [int(codes.max()) + 1 for codes in groups]
        self.others = sum(self.sizes[1:])
        if self.others > MOST_OTHER_LEVELS:
            raise ValueError(f"Beside the largest, groups may have {MOST_OTHER_LEVELS} levels.")
        first, *rest = [*map(_indicators, groups)] or [sparse.csc_array((0, self.rows))]
        other = sparse.vstack(rest, "csr") if rest else sparse.csr_array((0, self.rows))
        sums = other @ columns
        self.within = np.block([[(other @ other.T).toarray(), sums], [sums.T, columns.T @ columns]])
        self.counts = first.sum(1)
        self.across = sparse.hstack([first @ other.T, sparse.csr_array(first @ columns)], "csr")
        if math.prod(self.across.shape) <= DENSE_UP_TO_CELLS:
            self.across = self.across.toarray()

    def _weighted(self, weights: np.ndarray) -> np.ndarray:
        scaled = self.across * np.sqrt(weights)[:, None]
        return _dense(scaled.T @ scaled)

    def solve(self, ratios: np.ndarray) -> Solution:
        """Return the best coefficients and residual variance for these γ, and the gradient in γ."""
        largest, z = ratios[0] if len(ratios) else 0.0, self.others
        diagonal = 1 + largest * self.counts
        gram = self.within - self._weighted(largest / diagonal)
        of_levels, mixed = gram[:z, :z], gram[:z, z:]
        scale = np.repeat(np.sqrt(ratios[1:]), self.sizes[1:])
        factor = linalg.cho_factor(np.eye(z) + scale[:, None] * of_levels * scale)
        shrink = scale[:, None] * linalg.cho_solve(factor, np.diag(scale))
        fixed = gram[z:, z:] - mixed.T @ shrink @ mixed
        inverse = np.linalg.inv(fixed[:-1, :-1])
        contrast = np.append(-inverse @ fixed[:-1, -1], 1)  # row @ contrast is its residual
        variance = contrast @ fixed @ contrast / self.rows
        if not variance > 1e-12 * self.within[-1, -1] / self.rows:
            raise ArithmeticError("the predictors and groups leave none of it unexplained")
        intercepts = shrink @ mixed @ contrast
        # Z'V⁻¹r and the diagonal of Z'V⁻¹Z, first for the largest group and then for the others.
        score = self.across @ np.concatenate([-intercepts, contrast]) / diagonal
        trace = (self.counts / diagonal).sum()
        trace -= (shrink * self._weighted(diagonal**-2.0)[:z, :z]).sum()
        scores = mixed @ contrast - of_levels @ intercepts
        traces = np.diag(of_levels) - (of_levels @ shrink * of_levels).sum(1)
        ends = np.cumsum(self.sizes[1:-1], dtype=int)
        slopes = [part.sum() for part in np.split(traces - scores**2 / variance, ends)]
        determinant = np.log(diagonal).sum() + 2 * np.log(np.diag(factor[0])).sum()
        return Solution(
            deviance=determinant + self.rows * (1 + math.log(2 * math.pi * variance)),
            gradient=np.array([trace - score @ score / variance, *slopes])[: len(ratios)],
            ratios=ratios,
            coefficients=-contrast[:-1],
            covariance=variance * inverse,
            residual_variance=variance,
            intercepts=[largest * score, *np.split(intercepts, ends)][: len(ratios)],
        )

    def maximise(self) -> Solution:
        if not self.sizes:
            return self.solve(np.zeros(0))
        # The deviance is nearly quadratic in log(γ + 1 / rows per level), so the search uses that
        # scale. On it, γ can still reach 0.
        floor = np.array(self.sizes) / self.rows
        # L-BFGS starts as if each second derivative were 1. Each is really about its group's number
        # of levels, so the parameters are rescaled.
        unit = np.sqrt(self.sizes)

        def ratios(point: np.ndarray) -> np.ndarray:
            return np.asarray(floor * np.expm1(point / unit))

        def deviance(point: np.ndarray) -> tuple[float, np.ndarray]:
            found = self.solve(ratios(point))
            return found.deviance, found.gradient * (found.ratios + floor) / unit

        bounds = optimize.Bounds(0, unit * np.log1p(LARGEST_RATIO / floor))
        point, options = unit * np.log1p(0.1 / floor), {"ftol": 1e-15, "gtol": 1e-5}
        # The search can stall if two groups nearly coincide. Restart it from where it stopped.
        for _ in range(SEARCHES):
            best = optimize.minimize(
                deviance, point, method="L-BFGS-B", jac=True, bounds=bounds, options=options
            )
            point, slope = best.x, np.minimum(best.jac, best.x)  # projected onto the bound at 0
            if np.abs(slope).max() <= FLAT_ENOUGH:
                return self.solve(ratios(point))
        raise ArithmeticError("the search did not converge")
