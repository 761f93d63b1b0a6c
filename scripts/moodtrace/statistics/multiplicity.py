"""P-values adjusted for many tests."""

from typing import Literal

import numpy as np

from moodtrace.arrays import Floats


def adjust(p: Floats, method: Literal["holm", "fdr_bh"]) -> Floats:
    """By Holm's method or Benjamini and Hochberg's. A missing p-value is not a test."""
    # statsmodels collects garbage at each call, which takes longer than most tables do.
    order = np.argsort(p)[: np.isfinite(p).sum()]
    rank, result = np.arange(1, len(order) + 1), np.full(len(p), np.nan)
    if method == "holm":
        result[order] = np.maximum.accumulate(p[order] * rank[::-1])
    else:
        result[order] = np.minimum.accumulate((p[order] * len(order) / rank)[::-1])[::-1]
    return result.clip(max=1)
