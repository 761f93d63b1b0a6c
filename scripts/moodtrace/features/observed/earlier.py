"""What is usual for a person, from their earlier days with data."""

import numpy as np

from moodtrace.arrays import Array, Bools, Floats, Ints

REFERENCE_DAYS = 28
# With fewer earlier days than this, the next day helps to tell what was observed.
_FEW_DAYS = 3


def _next_day(by_day: Array) -> Array:
    return np.concatenate([by_day[1:], np.zeros_like(by_day[:1])])


def is_early(has_data: Bools) -> Bools:
    return np.asarray(np.cumsum(has_data) - has_data < _FEW_DAYS)


def earlier_sum(by_day: Array, has_data: Bools, peek: Array | None = None) -> Floats:
    """For each day, the sum over its earlier days; early on, plus the next day's row of `peek`."""
    so_far: Ints = np.cumsum(has_data) - has_data
    running = np.zeros((has_data.sum() + 1, *by_day.shape[1:]))
    np.cumsum(by_day[has_data], axis=0, out=running[1:])
    total: Floats = running[so_far] - running[np.maximum(so_far - REFERENCE_DAYS, 0)]
    if peek is not None:
        early = is_early(has_data) & _next_day(has_data)
        total[early] += _next_day(peek)[early]
    return total


def earlier_quantile(by_day: Floats, has_data: Bools, share: float, *, peek: bool) -> Floats:
    """Infinite for a day with no day to go by."""
    so_far: Ints = np.cumsum(has_data) - has_data
    padded = np.concatenate([np.full(REFERENCE_DAYS, np.inf), by_day[has_data]])
    early = peek & is_early(has_data) & _next_day(has_data)
    days = padded[so_far[:, None] + np.arange(REFERENCE_DAYS)]
    days[early, 0] = _next_day(by_day)[early]
    days.sort(axis=1)
    count = np.minimum(so_far, REFERENCE_DAYS) + early
    quantile: Floats = days[np.arange(len(days)), (share * count).astype(int)]
    return quantile
