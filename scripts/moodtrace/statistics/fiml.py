"""Correlations of incomplete data by full-information maximum likelihood."""

from dataclasses import dataclass

import numpy as np

from moodtrace.arrays import Floats, Ints

# Keeps the regressions solvable when standardised columns are exactly collinear.
RIDGE = 1e-10
ROUNDING_NOISE = 1e-13
TOLERANCE = 1e-9
MAX_ITERATIONS = 5000
MIN_SHARED_ROWS = 3


@dataclass(frozen=True)
class _Pattern:
    """The rows that lack the same columns."""

    rows: Ints
    observed: Ints
    missing: Ints
    values: Floats


def fiml_correlations(values: Floats) -> Floats:
    """The correlation matrix of the multivariate normal that best fits all observed values.

    `values` is rows x variables, with NaN where missing. A constant or empty column gives NaN, and
    so does a pair seen together in fewer than three rows, which cannot fix its correlation.

    A variable with gaps needs clearly more observed rows than there are variables. With fewer, the
    others predict it perfectly, the likelihood has no peak, and its correlations mean little.
    """
    seen = np.isfinite(values)
    values = np.where(seen, values, np.nan).astype(np.float64)
    highest = np.max(values, axis=0, where=seen, initial=-np.inf)
    lowest = np.min(values, axis=0, where=seen, initial=np.inf)
    varies = highest - lowest > ROUNDING_NOISE * np.abs(highest)
    usable = varies & (seen.sum(axis=0) >= MIN_SHARED_ROWS)

    correlations = np.full((len(usable), len(usable)), np.nan)
    if usable.any():
        kept = values[seen[:, usable].any(axis=1)][:, usable]
        covariance = _covariance((kept - np.nanmean(kept, axis=0)) / np.nanstd(kept, axis=0))
        scale = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
        correlations[np.ix_(usable, usable)] = np.clip(covariance / scale, -1, 1)
    correlations[seen.T.astype(np.float64) @ seen < MIN_SHARED_ROWS] = np.nan
    return correlations


def _covariance(values: Floats) -> Floats:
    """Expectation-maximisation on standardised columns."""
    rows, width = values.shape
    patterns = _incomplete_patterns(values)
    filled = values.copy()
    mean, covariance = np.zeros(width), np.eye(width)
    for _ in range(MAX_ITERATIONS):
        ridged = covariance + RIDGE * np.eye(width)
        unexplained = np.zeros((width, width))
        for pattern in patterns:
            observed, missing = pattern.observed, pattern.missing
            cross = covariance[observed[:, None], missing]
            slopes = np.linalg.solve(ridged[observed[:, None], observed], cross)
            expected = mean[missing] + (pattern.values - mean[observed]) @ slopes
            filled[pattern.rows[:, None], missing] = expected
            block = missing[:, None], missing
            unexplained[block] += len(pattern.rows) * (covariance[block] - cross.T @ slopes)
        previous_mean, previous_covariance = mean, covariance
        mean = filled.mean(axis=0)
        centred = filled - mean
        covariance = (centred.T @ centred + (unexplained + unexplained.T) / 2) / rows
        change = np.abs(covariance - previous_covariance).max() + np.abs(mean - previous_mean).max()
        if change < TOLERANCE:
            break
    return covariance


def _incomplete_patterns(values: Floats) -> list[_Pattern]:
    masks, pattern_of_row = np.unique(np.isnan(values), axis=0, return_inverse=True)
    patterns = []
    for index in np.flatnonzero(masks.any(axis=1)):
        rows = np.flatnonzero(pattern_of_row.ravel() == index)
        observed, missing = np.flatnonzero(~masks[index]), np.flatnonzero(masks[index])
        patterns.append(_Pattern(rows, observed, missing, values[rows[:, None], observed]))
    return patterns
