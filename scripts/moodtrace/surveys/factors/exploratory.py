"""Exploratory factor models: every item may load on every factor."""

from dataclasses import replace

import numpy as np
from scipy.linalg import qr
from scipy.optimize import minimize

from moodtrace.arrays import Floats
from moodtrace.surveys.factors.estimation import (
    LEAST_UNIQUENESS,
    SINGULAR,
    TOO_MANY_PARAMETERS,
    estimate,
    heywood_case,
)
from moodtrace.surveys.factors.likelihood import Free
from moodtrace.surveys.factors.model import Failure, Fit, Model, Sample
from moodtrace.surveys.factors.rotation import rotate

RANDOM_STARTS = 10


def fit_exploratory(sample: Sample, factors: int, seed: int) -> Fit | Failure:
    items = len(sample.items)
    if factors >= items or (items - factors) ** 2 < items + factors:
        return TOO_MANY_PARAMETERS
    if sample.singular:
        return SINGULAR
    rng = np.random.default_rng(seed)
    uniqueness = _best_uniqueness(sample.correlation, factors, rng)
    if failure := heywood_case(sample, uniqueness):
        return failure
    loadings = _best_loadings(uniqueness, sample.correlation, factors)[0]
    fit = estimate(sample, *_anchored(loadings, uniqueness))
    return replace(fit, model=rotate(fit.model, rng)) if isinstance(fit, Fit) else fit


def _best_uniqueness(correlation: Floats, factors: int, rng: np.random.Generator) -> Floats:
    """Search over residual variances alone, from several starts, as local optima are common."""
    unexplained = 1 / np.diag(np.linalg.inv(correlation))
    shares = [1 - factors / (2 * len(correlation))]
    shares += list(rng.uniform(0.1, 1, size=(RANDOM_STARTS, len(correlation))))
    searches = [
        minimize(
            _profile,
            unexplained * share,
            args=(correlation, factors),
            jac=True,
            method="L-BFGS-B",
            bounds=[(LEAST_UNIQUENESS, 1.0)] * len(correlation),
            options={"ftol": 1e-12, "gtol": 1e-7},
        )
        for share in shares
    ]
    uniqueness: Floats = min(searches, key=lambda search: search.fun).x
    return uniqueness


def _profile(uniqueness: Floats, correlation: Floats, factors: int) -> tuple[float, Floats]:
    loadings, discrepancy = _best_loadings(uniqueness, correlation, factors)
    return discrepancy, ((loadings**2).sum(axis=1) + uniqueness - 1) / uniqueness**2


def _best_loadings(uniqueness: Floats, correlation: Floats, factors: int) -> tuple[Floats, float]:
    """The likeliest loadings for these residual variances, and the discrepancy that is left."""
    sd = np.sqrt(uniqueness)
    eigenvalues, eigenvectors = np.linalg.eigh(correlation / np.outer(sd, sd))
    common = (eigenvalues[-factors:] - 1).clip(0)
    eigenvalues[-factors:] -= common
    loadings = sd[:, None] * eigenvectors[:, -factors:] * np.sqrt(common)
    return loadings, float(np.sum(eigenvalues - np.log(eigenvalues) - 1))


def _anchored(loadings: Floats, uniqueness: Floats) -> tuple[Model, Free]:
    """Pin the rotation with a triangle of zeros, on the items that best tell the factors apart."""
    items, factors = loadings.shape
    turn, _, anchors = qr(loadings.T, pivoting=True)
    free = np.ones((items, factors), dtype=bool)
    free[anchors[:factors]] = np.tri(factors, dtype=bool)
    return (
        Model(loadings @ turn * free, np.eye(factors), uniqueness),
        Free(free, np.zeros((factors, factors), dtype=bool), np.ones(items, dtype=bool)),
    )
