"""P-values adjusted for many tests. A missing p-value is not a test."""

import numpy as np

from moodtrace.arrays import Floats


def holm(p: Floats) -> Floats:
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def benjamini_hochberg(p: Floats) -> Floats:
    order = np.argsort(p)[: np.isfinite(p).sum()][::-1]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum.accumulate(p[order] * len(order) / np.arange(len(order), 0, -1))
    return adjusted
