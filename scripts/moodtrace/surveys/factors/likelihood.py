"""The normal-theory discrepancy of a factor model, with exact derivatives.

The derivative of the implied matrix by any one parameter is u v' + v u' for two vectors u and v.
Everything here is built from those vectors, so no array grows with the items' fourth power.
"""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Bools, Floats
from moodtrace.surveys.factors.model import Model, positive_definite


@dataclass(frozen=True)
class Free:
    """Which entries of a model are estimated. Parameters are ordered as these fields are."""

    loadings: Bools
    correlations: Bools  # below the diagonal only
    uniqueness: Bools

    @property
    def count(self) -> int:
        return int(self.loadings.sum() + self.correlations.sum() + self.uniqueness.sum())

    @property
    def df(self) -> int:
        items = len(self.uniqueness)
        return items * (items + 1) // 2 - self.count

    def moved(self, model: Model, step: Floats) -> Model:
        masks = (self.loadings, self.correlations, self.uniqueness)
        loadings, correlations, uniqueness = changes = [np.zeros(mask.shape) for mask in masks]
        parts = np.split(step, np.cumsum([mask.sum() for mask in masks[:-1]]))
        for change, mask, part in zip(changes, masks, parts, strict=True):
            change[mask] = part
        return Model(
            model.loadings + loadings,
            model.correlations + correlations + correlations.T,
            model.uniqueness + uniqueness,
        )


def discrepancy(implied: Floats, observed: Floats) -> float:
    """Chi-square over n; infinite where the implied matrix is no covariance matrix."""
    if not positive_definite(implied):
        return np.inf
    quotient = np.linalg.solve(implied, observed)
    return float(np.trace(quotient) - np.linalg.slogdet(quotient)[1] - len(observed))


def gradient_and_hessian(model: Model, free: Free, observed: Floats) -> tuple[Floats, Floats]:
    u, v = _directions(model, free)
    precision = np.linalg.inv(model.implied)
    misfit = precision - precision @ observed @ precision
    gradient = 2 * (u @ misfit * v).sum(axis=1)
    hessian = _traces(u, v, precision, precision - 2 * misfit)

    # Second derivatives of the implied matrix: two loadings, or a loading and a correlation.
    item, factor = np.nonzero(free.loadings)
    first, second = np.nonzero(free.correlations)
    loadings, correlations = slice(len(item)), slice(len(item), len(item) + len(first))
    hessian[loadings, loadings] += (
        2 * misfit[np.ix_(item, item)] * model.correlations[np.ix_(factor, factor)]
    )
    pull = 2 * (misfit @ model.loadings)[item]
    mixed = pull[:, second] * (factor[:, None] == first)
    mixed += pull[:, first] * (factor[:, None] == second)
    hessian[loadings, correlations] += mixed
    hessian[correlations, loadings] += mixed.T
    return gradient, hessian


def expected_hessian(model: Model, free: Free) -> Floats:
    """Singular exactly where some change of the parameters leaves the implied matrix as it is."""
    precision = np.linalg.inv(model.implied)
    return _traces(*_directions(model, free), precision, precision)


def row_gradients(model: Model, free: Free, standardised: Floats) -> Floats:
    """The gradient of each row's log-likelihood."""
    u, v = _directions(model, free)
    precision = np.linalg.inv(model.implied)
    weighted = standardised @ precision
    gradients: Floats = (weighted @ u.T) * (weighted @ v.T) - (u @ precision * v).sum(axis=1)
    return gradients


def _directions(model: Model, free: Free) -> tuple[Floats, Floats]:
    """The vectors u and v, a row a parameter."""
    unit = np.eye(len(model.uniqueness))
    item, factor = np.nonzero(free.loadings)
    first, second = np.nonzero(free.correlations)
    columns = model.loadings.T
    u = [unit[item], columns[first], unit[free.uniqueness]]
    v = [(model.correlations @ columns)[factor], columns[second], unit[free.uniqueness] / 2]
    return np.vstack(u), np.vstack(v)


def _traces(u: Floats, v: Floats, a: Floats, b: Floats) -> Floats:
    """tr(a D_i b D_j) for each pair of derivatives D, with symmetric a and b."""
    crossed = (u @ a @ v.T) * (v @ b @ u.T)
    traces: Floats = (u @ a @ u.T) * (v @ b @ v.T) + (v @ a @ v.T) * (u @ b @ u.T)
    return traces + crossed + crossed.T
