"""Which intervals are known to follow each other, however they were stamped."""

import numpy as np

from moodtrace.arrays import Bools, Floats, Ints, run_starts
from moodtrace.localtime import HOUR, SECOND

# How far the time between two rows may be from the interval, if no beat lies between them.
_SLACK_MS = 50
_LEAST_EXACT = 0.9
# How unevenly packets may arrive, and over how many on either side a lost beat is looked for.
_JITTER_MS, _PACKETS_AROUND = 150, 4


def _has_own_stamps(time: Ints, apart: Floats, interval: Floats, exact: Bools) -> Bools:
    """Whether the stamps of each row's hour are the beats' own times."""
    hour = np.cumsum(run_starts(time // HOUR)) - 1
    near = apart < 1.5 * interval
    rows, exact_rows, whole_seconds = (
        np.bincount(hour, near & each) for each in (True, exact, apart % SECOND == 0)
    )
    own: Bools = ((exact_rows >= _LEAST_EXACT * rows) & (whole_seconds <= _LEAST_EXACT * rows))[
        hour
    ]
    return own


def _nothing_lost(time: Ints, interval: Floats) -> Bools:
    """Whether the intervals add up to the time that passed, from the packet before each row's on.

    A packet is stamped up to a beat after its last one. A lost beat adds to that lag for good.
    """
    first = run_starts(time)
    last = np.roll(first, -1)
    lag = (time - time[0] - np.cumsum(interval))[last]
    longest = np.maximum.reduceat(interval, np.flatnonzero(first))
    # A long pause starts afresh, so that no recording is judged by the next.
    recording = np.cumsum(np.diff(lag, prepend=lag[0]) > 10 * SECOND)
    low, high, beat = lag.copy(), lag.copy(), longest.copy()
    for offset in range(-_PACKETS_AROUND, _PACKETS_AROUND):
        own = np.arange(len(lag))
        other = (own + offset).clip(0, len(lag) - 1)
        other = np.where(recording[other] == recording, other, own)
        low, high = np.minimum(low, lag[other]), np.maximum(high, lag[other])
        beat = np.maximum(beat, longest[other])
    whole = (high - low <= np.minimum(beat, SECOND) + _JITTER_MS) & ~run_starts(recording)
    by_row: Bools = whole[np.cumsum(first) - 1]
    return by_row


def successions(time: Ints, interval: Floats, number: Floats) -> tuple[Bools, Bools]:
    """For each row: no beat is lost since the row before; and the two are surely neighbours.

    The order of a file's rows tells nothing, so only `number` orders those with one stamp.
    Without it, two that share a stamp are still neighbours, but none of three need be.
    """
    apart = np.diff(time, prepend=time[:1] - HOUR).astype(float)
    # Devices stamp an interval with the beat that ends it or with the one that starts it.
    exact = np.minimum(np.abs(apart - interval), np.abs(apart - np.roll(interval, 1))) <= _SLACK_MS
    by_packet = ~_has_own_stamps(time, apart, interval, exact)
    unbroken, ordered = exact, np.ones(len(time), dtype=bool)
    if by_packet.any():
        unbroken[by_packet] = _nothing_lost(time[by_packet], interval[by_packet])
        packet = np.cumsum(apart > 0) - 1
        size = np.bincount(packet)[packet]
        placed = (size == 1) | ~np.isnan(number)
        ordered = placed & np.roll(placed, 1) | (size == 2) & (apart == 0)
    return unbroken, unbroken & ordered
