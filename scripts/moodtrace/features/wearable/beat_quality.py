"""Which intervals lie between two normal beats."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints, run_starts
from moodtrace.localtime import SECOND

SHORTEST_MS, LONGEST_MS = 270, 2000
_NEIGHBOURHOOD = "12s"
_BEATS_AROUND = 30
_LONGEST_PAUSE = 10 * SECOND
# An early beat's interval falls and rises again by these shares: on each side, and on both.
_LEAST_STEP, _LEAST_DIP = 0.08, 0.25
# In RMSSDs of the normal beats around. Of beats that vary at random, 1 in 4,000 dips this far.
_EARLY_DIP = 6
_LONGEST_EARLY_RUN = 3
# How much further than `max_deviation` a very variable rhythm may go, and its own reach in RMSSDs.
_MOST_LEEWAY, _NATURAL_DEVIATION = 1.5, 3


def sum_around(values: Array, reach: int) -> Floats:
    """Over each value and so many on either side."""
    so_far: Floats = np.cumsum(np.pad(values, (reach + 1, reach)), dtype=float)
    total: Floats = so_far[2 * reach + 1 :] - so_far[: len(values)]
    return total


def _variability(step: Floats, abnormal: Bools) -> Floats:
    """The RMSSD around each interval; 0 where no two normal ones follow each other."""
    usable = ~(np.isnan(step) | abnormal | np.roll(abnormal, 1))
    squares = sum_around(np.where(usable, step, 0) ** 2, _BEATS_AROUND)
    squares /= np.maximum(sum_around(usable, _BEATS_AROUND), 1)
    return np.sqrt(squares, dtype=np.float32)


def _early(step: Floats, usual: Floats, least_dip: Floats | float) -> Bools:
    """Intervals that a sudden fall and a sudden rise enclose, and the pause after them.

    Breathing also makes intervals fall and rise, but by steps like those around them.
    """
    early = np.zeros(len(step), dtype=bool)
    least_step = np.maximum(_LEAST_STEP * usual, least_dip / 4)
    least_dip = np.maximum(_LEAST_DIP * usual, least_dip)
    first = np.flatnonzero(-step > least_step)
    for length in range(1, _LONGEST_EARLY_RUN + 1):
        first = first[first + length < len(step)]
        rise = step[first + length]
        ends = (rise > least_step[first]) & (rise - step[first] > least_dip[first])
        early[first[ends, None] + np.arange(length + 1)] = True
        first = first[np.abs(rise) < least_step[first]]
    return early


def abnormal_intervals(
    time: Ints, interval: Floats, max_deviation: float
) -> Iterator[tuple[str, Bools]]:
    possible = (interval >= SHORTEST_MS) & (interval <= LONGEST_MS)
    yield f"interval outside {SHORTEST_MS} to {LONGEST_MS} ms", ~possible
    interval = np.where(possible, interval, np.nan).astype(np.float32)
    around = pd.Series(interval, time.astype("datetime64[ms]"), copy=False)
    usual = around.rolling(_NEIGHBOURHOOD, center=True).median().to_numpy(np.float32)
    del around
    deviation, limit = np.abs(interval - usual), max_deviation * usual
    step = np.diff(interval, prepend=np.float32(np.nan))
    step[1:][np.diff(time) > _LONGEST_PAUSE] = np.nan
    # Early beats must not set the standard that they are judged by, so it starts without every
    # dip, and then takes back those that proved natural.
    early, far = _early(step, usual, 0), deviation > limit
    sudden = early & far
    for _ in range(2):
        variability = _variability(step, early | far)
        early = _early(step, usual, _EARLY_DIP * variability)
        wider = (_NATURAL_DEVIATION * variability).clip(limit, _MOST_LEEWAY * limit)
        far = sudden | (deviation > wider)
    yield "missed or false beat", far
    # Among intervals with one stamp, the pause may stand a place further on.
    first = run_starts(time)
    tied = ~(first & np.roll(first, -1))
    yield "early beat, or the pause after it", early | np.roll(early, 1) & (tied | np.roll(tied, 1))
