"""Oblique geomin rotation, at lavaan's defaults."""

import numpy as np
from scipy.optimize import minimize

from moodtrace.arrays import Floats
from moodtrace.surveys.factors.model import Model

EPSILON = 0.001
STARTS = 30
MARKER_SHARE = 0.8


def rotate(model: Model, rng: np.random.Generator) -> Model:
    """Rotate uncorrelated factors. Geomin has many local minima, hence the random starts."""
    count = model.loadings.shape[1]
    if count == 1:
        return model
    searches = [
        minimize(
            _geomin,
            np.linalg.qr(rng.normal(size=(count, count)))[0].ravel(),
            args=(model.loadings,),
            jac=True,
            method="L-BFGS-B",
            options={"ftol": 1e-14, "gtol": 1e-8, "maxcor": 30},
        )
        for _ in range(STARTS)
    ]
    axes = min(searches, key=lambda search: search.fun).x.reshape(count, count)
    axes /= np.linalg.norm(axes, axis=0)
    loadings = model.loadings @ np.linalg.inv(axes).T
    order = _questionnaire_order(loadings)
    axes = axes[:, order]
    return Model(loadings[:, order], axes.T @ axes, model.uniqueness).pointing_up()


def _geomin(flat_axes: Floats, unrotated: Floats) -> tuple[float, Floats]:
    """The criterion and its gradient. Scaling the axes in here leaves the search unconstrained."""
    count = unrotated.shape[1]
    lengths = np.linalg.norm(flat_axes.reshape(count, count), axis=0)
    axes = flat_axes.reshape(count, count) / lengths
    inverse = np.linalg.inv(axes)
    loadings = unrotated @ inverse.T
    squares = loadings**2 + EPSILON
    complexity = squares.prod(axis=1) ** (1 / count)
    by_loading = 2 / count * complexity[:, None] * loadings / squares
    by_axis = -(loadings.T @ by_loading @ inverse).T
    gradient = (by_axis - axes * (axes * by_axis).sum(axis=0)) / lengths
    return float(complexity.sum()), gradient.ravel()


def _questionnaire_order(loadings: Floats) -> list[int]:
    """Factors by the mean position of their strongest items; the stronger factor wins a tie."""
    size = np.abs(loadings)
    markers = size >= MARKER_SHARE * size.max(axis=0)
    position = np.arange(len(size)) @ markers / markers.sum(axis=0)
    return [int(factor) for factor in np.lexsort((-size.max(axis=0), position))]
