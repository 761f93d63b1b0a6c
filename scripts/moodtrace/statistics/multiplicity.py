"""P-values adjusted for many tests."""

from typing import Literal

import numpy as np

from moodtrace.arrays import Floats


def adjust(p: Floats, method: Literal["holm", "fdr_bh"]) -> Floats:
    """By Holm's method or Benjamini and Hochberg's. A missing p-value is not a test."""
    # It takes half a second to load, which a job that adjusts nothing is spared.
    from statsmodels.stats.multitest import multipletests

    tested, result = np.isfinite(p), np.full(len(p), np.nan)
    if tested.any():
        result[tested] = multipletests(p[tested], method=method)[1]
    return result
