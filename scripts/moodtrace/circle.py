"""Times of day lie on a circle. Whole days are added or taken away to lay them on a line.

After that, ordinary means, SDs and models apply. Times that already lie together do not move.
"""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints, run_starts

MINUTES_A_DAY = 24 * 60


def days_towards(minutes: Floats, target: Floats | float) -> Floats:
    """The whole days, in minutes, that bring each time within 12 hours of the target."""
    shift: Floats = MINUTES_A_DAY * np.round((target - minutes) / MINUTES_A_DAY)
    return shift


def days_to_line(minutes: Floats, group: Ints) -> Floats:
    """The whole days, in minutes, that cut each group's circle at its widest gap."""
    known = np.flatnonzero(~np.isnan(minutes))
    rows = known[np.lexsort((minutes[known] % MINUTES_A_DAY, group[known]))]
    days, clock = np.divmod(minutes[rows], MINUTES_A_DAY)
    first = run_starts(group[rows])
    own = np.cumsum(first) - 1
    gap_before = np.diff(clock, prepend=0)
    gap_before[first] = clock[first] + MINUTES_A_DAY - clock[np.roll(first, -1)]
    after_cut = np.lexsort((-gap_before, own))[first]
    turns = (np.arange(len(rows)) < after_cut[own]) - days
    # Most of a group's times keep their values.
    turns -= turns[np.lexsort((turns, own))[np.flatnonzero(first) + np.bincount(own) // 2]][own]
    shift = np.zeros(len(minutes))
    shift[rows] = MINUTES_A_DAY * turns
    return shift


def on_line_so_far(minutes: Floats, group: Ints) -> Floats:
    """Each time beside the mean direction of its group's times up to it, so from no later one."""
    angle = 2 * np.pi * minutes / MINUTES_A_DAY
    sums = pd.DataFrame({"y": np.sin(angle), "x": np.cos(angle)}).dropna()
    sums = sums.groupby(group[sums.index]).cumsum()
    direction = np.arctan2(sums["y"].to_numpy(), sums["x"].to_numpy())
    usual = np.full(len(minutes), np.nan)
    usual[sums.index] = np.unwrap(direction) * MINUTES_A_DAY / (2 * np.pi)
    return minutes + days_towards(minutes, usual)
