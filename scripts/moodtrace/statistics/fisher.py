"""Fisher's z, on which a correlation's error is about normal."""

import numpy as np

from moodtrace.arrays import Floats

_LIMIT = 0.999999


def fisher_z(r: Floats | float, limit: float = _LIMIT) -> Floats:
    """A correlation beyond the `limit` is taken at it, since that of 1 is infinite."""
    z: Floats = np.arctanh(np.clip(r, -limit, limit))
    return z


def fisher_interval(
    r: Floats | float, reach: Floats | float, limit: float = _LIMIT
) -> tuple[Floats, Floats]:
    """`reach` is half the interval's width in z."""
    z = fisher_z(r, limit)
    return np.tanh(z - reach), np.tanh(z + reach)
