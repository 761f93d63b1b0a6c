"""Iterative Bayesian-ridge imputation of each person's rows from their own rows."""

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints

_SWEEPS = 3
_MOST_UPDATES = 300
_LEAST_ROWS = 3
# The shape and rate of scikit-learn's Gamma priors on both precisions.
_PRIOR = 1e-6


def bayesian_ridge(x: Floats, y: Floats, known: Bools) -> Floats:
    """Predictions for all rows from fits to the known ones, for a stack of problems at once.

    `x` is problems x rows x predictors. The model is scikit-learn's BayesianRidge, whose cost
    for each call is too great for a fit a person, feature and fold.
    """
    count = known.sum(axis=1)
    level = (y * known).sum(axis=1) / count
    x = x - ((x * known[..., None]).sum(axis=1) / count[:, None])[:, None]
    y = (y - level[:, None]) * known
    left, size, right = np.linalg.svd(x * known[..., None], full_matrices=False)
    along, energy = np.einsum("prk,pr->pk", left, y), size**2
    total = (y**2).sum(axis=1)
    unexplained = np.maximum(total - (along**2).sum(axis=1), 0)
    penalty = total / count + np.finfo(float).eps
    for _ in range(_MOST_UPDATES):
        shrink = energy / (energy + penalty[:, None])
        used = shrink.sum(axis=1)
        weights = size * along / (energy + penalty[:, None])
        error = (((1 - shrink) * along) ** 2).sum(axis=1) + unexplained
        weight_precision = (used + 2 * _PRIOR) / ((weights**2).sum(axis=1) + 2 * _PRIOR)
        noise_precision = (count - used + 2 * _PRIOR) / (error + 2 * _PRIOR)
        penalty = weight_precision / noise_precision
        if np.abs(energy / (energy + penalty[:, None]) - shrink).max() < 1e-3:
            break
    predicted: Floats = level[:, None] + np.einsum(
        "prc,pc->pr", x, np.einsum("pkc,pk->pc", right, weights)
    )
    return predicted


def _impute_person(values: Floats) -> Floats:
    """Standardised columns; where the person has no value at all, everyone's mean of 0 stays."""
    known = np.isfinite(values)
    count = known.sum(axis=0)
    filled = np.where(known, values, np.nansum(values, axis=0) / np.maximum(count, 1))
    gappy = np.flatnonzero((count >= _LEAST_ROWS) & (count < len(values)))
    others = np.arange(values.shape[1]) != gappy[:, None]
    for _ in range(min(_SWEEPS, len(gappy))):
        predicted = bayesian_ridge(filled * others[:, None], filled.T[gappy], known.T[gappy])
        filled[:, gappy] = np.where(known[:, gappy], filled[:, gappy], predicted.T)
    return filled


def impute_by_person(values: Floats, person: Ints) -> Floats:
    centre, scale = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    filled = (values - centre) / scale
    for each in np.unique(person[np.isnan(values).any(axis=1)]):
        filled[person == each] = _impute_person(filled[person == each])
    # A few rows can extrapolate wildly, which would then decide the scaling.
    filled = np.clip(filled * scale + centre, np.nanmin(values, axis=0), np.nanmax(values, axis=0))
    return np.where(np.isnan(values), filled, values)
