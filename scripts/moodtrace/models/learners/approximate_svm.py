"""A support vector machine whose cost is linear in its rows.

Nystroem's method turns the kernel into a fixed number of columns, and the linear machine on those
is solved in the primal, with the corner of its loss rounded.
"""

from copy import copy
from typing import Any, Self

import numpy as np
from scipy.linalg import block_diag, cholesky, solve_triangular
from scipy.optimize import minimize
from sklearn.base import is_classifier
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.utils.class_weight import compute_sample_weight

from moodtrace.arrays import Floats

LANDMARKS = 500
_ROWS_AT_ONCE = 2000
# The width of the rounded corner, in standard deviations of the target.
_ROUNDING = 0.1


def gamma_of(gamma: str | float, x: Floats) -> float:
    named: dict[Any, Any] = {"scale": 1 / (x.shape[1] * (x.var() or 1)), "auto": 1 / x.shape[1]}
    return float(named.get(gamma, gamma))


class ApproximateSvm:
    """Stands in for `exact`, an SVC or SVR that is not fitted, and takes its settings."""

    weights_: Floats
    offset_: float

    def __init__(self, exact: Any, seed: int) -> None:
        self.exact, self.seed = exact, seed

    def fit(self, x: Floats, y: Floats) -> Self:
        return self.fit_each(x, y, [self.exact.C])[0]

    def fit_each(self, x: Floats, y: Floats, costs: list[float]) -> list[Self]:
        """A fitted copy for each value of C."""
        exact = self.exact
        self.columns_ = Nystroem(
            exact.kernel,
            gamma=gamma_of(exact.gamma, x),
            coef0=exact.coef0,
            degree=exact.degree,
            n_components=min(LANDMARKS, len(x)),
            random_state=self.seed,
        ).fit(x)
        z = np.empty((len(x), self.columns_.n_components), np.float32)
        for rows in _blocks(x):
            z[rows] = self.columns_.transform(x[rows])
        centre = z.mean(axis=0, dtype=float)
        z -= centre
        gram = sum(block.T @ block for block in (z[rows].astype(float) for rows in _blocks(x)))
        if is_classifier(exact):
            # Centred on the corner, the rounding does not move the margin.
            edge = 1 + _ROUNDING / 2
            band = np.where(y == 1, edge, -np.inf), np.where(y == 1, np.inf, -edge)
            weight, level, spread = compute_sample_weight(exact.class_weight, y), 0.0, 1.0
        else:
            level, spread = float(np.median(y)), float(y.std()) or 1
            band, weight = (y - level - exact.epsilon, y - level + exact.epsilon), np.ones(len(y))
        fits = [copy(self) for _ in costs]
        for fit, cost in zip(fits, costs, strict=True):
            solution = _solve(z, gram, band, cost * weight, spread)
            fit.weights_ = self.columns_.normalization_.T @ solution[:-1]
            fit.offset_ = level + solution[-1] - centre @ solution[:-1]
        return fits

    def decision_function(self, x: Floats) -> Floats:
        columns, exact = self.columns_, self.exact
        settings = {"gamma": columns.gamma, "coef0": exact.coef0, "degree": exact.degree}
        kernels = (
            pairwise_kernels(
                x[rows], columns.components_, exact.kernel, filter_params=True, **settings
            )
            for rows in _blocks(x)
        )
        margin: Floats = np.concatenate([each @ self.weights_ for each in kernels]) + self.offset_
        return margin

    predict = decision_function


def _blocks(x: Floats) -> list[slice]:
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(x), _ROWS_AT_ONCE)]


def _solve(
    z: Floats, gram: Any, band: tuple[Floats, Floats], costs: Floats, spread: float
) -> Floats:
    """The weights and intercept that minimise |w|² / 2 plus each row's cost of leaving its band."""
    rounding, total = _ROUNDING * spread, costs.sum() * spread
    # Searching where the curvature is about the same in all directions takes tens of steps.
    curvature = block_diag(np.eye(len(gram)) + costs.mean() / spread * gram, costs.sum() / spread)
    root = cholesky(curvature / total)

    def objective(point: Floats) -> tuple[float, Floats]:
        solution = solve_triangular(root, point)
        weights = solution[:-1]
        predicted = z @ weights.astype(z.dtype) + solution[-1]
        outside = predicted - np.clip(predicted, *band)
        slope = np.clip(outside / rounding, -1, 1)
        loss = weights @ weights / 2 + costs @ (slope * (outside - slope * rounding / 2))
        pull = costs * slope
        gradient = np.append(weights + pull.astype(z.dtype) @ z, pull.sum())
        return loss / total, solve_triangular(root, gradient, trans="T") / total

    found = minimize(
        objective, np.zeros(len(root)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}
    )
    solution: Floats = solve_triangular(root, found.x)
    return solution
