"""How long a reading holds, judged from how often the stream has been read."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints, run_starts
from moodtrace.localtime import HOUR, MINUTE, Calendar, covered

# One missed reading is bridged, with room for jitter.
_BRIDGED_GAPS = 2.2
_RECENT_GAPS = 12
POLLED = 30 * MINUTE, 3 * HOUR
"""The least and the most that a reading holds, of a sensor that is asked now and then."""


def usual_gap(time: Ints, step: int, longest: float) -> Floats:
    """For each row, the usual time between the recent rows, up to the next one.

    Rows within `step` count as one, so that a duty cycle shows its pauses and not its bursts.
    """
    first = run_starts(time // step)
    gaps = np.diff(time[first], append=np.nan)
    gaps = pd.Series(np.where(gaps <= longest, gaps, np.nan))
    usual = gaps.rolling(_RECENT_GAPS, min_periods=1).quantile(0.75, "lower").fillna(0).to_numpy()
    return np.asarray(usual[np.cumsum(first) - 1])


def read_until(time: Ints, least: float, most: float, step: int = 15 * MINUTE) -> Ints:
    """When each reading stops holding: at the next, unless the stream missed its beat.

    A reading may always hold for `least`, and never for longer than `most`.
    """
    usual, gap = usual_gap(time, step, most), np.diff(time, append=np.inf)
    bridged = gap <= np.clip(_BRIDGED_GAPS * usual, least, most)
    return time + np.where(bridged, gap, np.maximum(usual, least)).astype(np.int64)


def minutes_held(calendar: Calendar, start: Ints, end: Ints, level: Floats) -> Floats:
    """Days x 24: minutes times the level, for sorted, separate spans that each have one."""
    edges = calendar.hour_edges
    begun = np.searchsorted(start, edges, side="right")
    so_far = np.append(0, np.cumsum((end - start) * level))[begun]
    to_come = np.append(0, np.cumsum(end - start))[begun] - covered(start, end, edges)
    return calendar.count(
        edges[:-1] + 1, np.diff(so_far - to_come * np.append(0, level)[begun]) / MINUTE
    )
