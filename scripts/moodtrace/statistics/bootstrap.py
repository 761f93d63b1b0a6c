"""Bootstrap intervals for two groups' means, their difference and Cohen's d.

A resample is a row of counts, so one matrix product gives the sums of every feature at once.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, stdtrit

from moodtrace.arrays import Bools, Floats, Ints, ratio
from moodtrace.progress import progress

QUANTITIES = ("mean_positive", "mean_negative", "difference", "d")
_CELLS_AT_ONCE = 1 << 20

Estimator = Callable[[Floats, Floats], Floats]
"""Counts of the positive and of the negative rows to resamples x QUANTITIES x features."""


def resample_counts(random: np.random.BitGenerator, resamples: int, rows: int) -> Floats:
    """Resamples x rows: how often each row is drawn."""
    counts = np.empty((resamples, rows), dtype=np.float32)
    # A few resamples at a time stay in the processor's cache.
    step = max(1, (1 << 15) // rows)
    offsets = np.repeat(np.arange(step) * rows, rows)
    for start in range(0, resamples, step):
        block = counts[start : start + step].reshape(-1)
        # Scaling 32 random bits takes half the time of `integers`; each row's chance is right to
        # within 2^-32.
        bits = random.random_raw((len(block) + 1) // 2).view(np.uint32)[: len(block)]
        drawn = np.multiply(bits, rows, dtype=np.int64)
        drawn >>= 32
        drawn += offsets[: len(block)]
        block[:] = np.bincount(drawn, minlength=len(block))
    return counts


def _estimator(values: Floats, positive: Bools, design: Floats, dtype: type) -> Estimator:
    known = np.isfinite(values)
    filled = np.where(known, values, 0)
    patterns, pattern = np.unique(known, axis=1, return_inverse=True)
    count = values.shape[1]
    terms: Floats = np.column_stack([filled, filled**2, patterns]).astype(dtype)
    by_group = terms[positive], terms[~positive]
    predictors = np.column_stack([positive, design])
    predictors = np.concatenate([predictors[positive], predictors[~positive]])
    in_order = np.concatenate([values[positive], values[~positive]])

    def estimate(*counts: Floats) -> Floats:
        means, sizes, squares = [], [], []
        for weights, group in zip(counts, by_group, strict=True):
            sums = weights @ group
            sizes.append(sums[:, 2 * count :][:, pattern])
            means.append(sums[:, :count] / sizes[-1])
            squares.append(sums[:, count : 2 * count] - sums[:, :count] * means[-1])
        spread = np.sqrt((squares[0] + squares[1]) / (sizes[0] + sizes[1] - 2))
        difference: Floats = means[0] - means[1]
        if design.shape[1] > 1:
            difference = _adjusted_difference(np.hstack(counts), in_order, predictors)
        return np.stack(
            [*means, difference, difference / np.where(spread > 1e-3, spread, np.nan)], axis=1
        )

    return estimate


def _adjusted_difference(counts: Floats, values: Floats, predictors: Floats) -> Floats:
    """The group's coefficient in a regression with the covariates, for each resample."""
    width = predictors.shape[1]
    products = (predictors[:, :, None] * predictors[:, None, :]).reshape(len(predictors), -1)
    # Lets a resample lack a category; the group's own coefficient is not shrunk.
    ridge = np.diag([1e-12, *[1e-8] * (width - 1)])
    differences = np.empty((len(counts), values.shape[1]))
    for index, column in enumerate(values.T):
        weights = counts * np.isfinite(column)
        gram = (weights @ products).reshape(-1, width, width) + ridge
        moments = weights @ (predictors * np.nan_to_num(column)[:, None])
        differences[:, index] = np.linalg.solve(gram, moments[..., None])[:, 0, 0]
    return differences


def expanded_tail(size: Ints) -> Floats:
    """The tail that gives a percentile interval of a small group the width of a t interval."""
    size = np.maximum(size, 2)
    tail: Floats = ndtr(np.sqrt(size / (size - 1)) * stdtrit(size - 1, 0.025))
    return tail


def _percentiles(draws: Floats, tail: float) -> Floats:
    """As `np.quantile` of the finite draws, which is slower than numpy's vectorised sort."""
    finite = draws[np.isfinite(draws)]
    if not len(finite):
        return np.full(2, np.nan)
    finite.sort()
    whole, part = np.divmod(np.array([tail, 1 - tail]) * (len(finite) - 1), 1)
    below, above = (finite.take(whole.astype(int) + step, mode="clip") for step in (0, 1))
    limits: Floats = below + part * (above - below)
    return limits


def bootstrap_groups(
    values: Floats, positive: Bools, design: Floats, tails: Floats, resamples: int, seed: int
) -> Floats:
    """(estimate, low, high) x QUANTITIES x features, resampling within each group.

    `values` may have NaN; `design` is an intercept and any covariates; `tails` is by quantity
    and feature.
    """
    # Standardised values lose nothing that matters in single precision.
    centre, scale = np.nanmean(values, axis=0), np.nanstd(values, axis=0)
    standard = (values - centre) / np.where(scale > 0, scale, 1)
    design = np.column_stack(
        [design[:, 0], ratio(design - design.mean(axis=0), design.std(axis=0), 0)[:, 1:]]
    )
    sizes = int(positive.sum()), int((~positive).sum())
    random = np.random.SFC64(seed)
    # Without covariates the difference follows from the means, and need not be stored.
    stored = [0, 1, 2, 3] if design.shape[1] > 1 else [0, 1, 3]
    draws = np.empty((len(stored), values.shape[1], resamples), dtype=np.float32)
    result = np.empty((3, len(QUANTITIES), values.shape[1]))
    batch = max(64, _CELLS_AT_ONCE // max(len(values), 8 * values.shape[1]))
    with np.errstate(divide="ignore", invalid="ignore"):
        result[0] = _estimator(standard, positive, design, np.float64)(
            *(np.ones((1, size)) for size in sizes)
        )[0]
        estimate = _estimator(standard, positive, design, np.float32)
        for start in progress(range(0, resamples, batch), "bootstrap"):
            counts = (
                resample_counts(random, min(batch, resamples - start), size) for size in sizes
            )
            draws[:, :, start : start + batch] = estimate(*counts)[:, stored].transpose(1, 2, 0)
    for feature in range(values.shape[1]):
        each = list(draws[:, feature])
        if len(each) < len(QUANTITIES):
            each.insert(2, each[0] - each[1])
        for quantity, sample in enumerate(each):
            result[1:, quantity, feature] = _percentiles(sample, tails[quantity, feature])
    result[:, :3] *= scale
    result[:, :2] += centre
    return result
