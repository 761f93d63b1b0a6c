"""Heart rate and its variability, from recordings of a finger held on the phone's camera."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.sensor import Sensor, Values
from moodtrace.features.wearable.beat_quality import abnormal_intervals
from moodtrace.features.wearable.beats import Settings, heart_columns, heart_features, prepare
from moodtrace.features.wearable.pulse_wave import find_intervals
from moodtrace.localtime import HOUR, SECOND, Calendar

_LONGEST_PAUSE = 2 * SECOND
_SHORTEST_RECORDING = 10 * SECOND
# The share of a recording that its usable intervals must fill.
_LEAST_FILLED = 0.6


def _recordings(time: Ints) -> tuple[Ints, Ints]:
    """Each recording's first row, with the end of the last; and each one's length in ms."""
    edges = np.flatnonzero(np.diff(time, prepend=-np.inf, append=np.inf) > _LONGEST_PAUSE)
    return edges, time[edges[1:] - 1] - time[edges[:-1]]


def _intervals(frames: pd.DataFrame, settings: Settings) -> tuple[Ints, Floats, Bools]:
    """The instants and lengths of the usable intervals, and which recordings gave them."""
    time, red = frames["time"].to_numpy(), frames["red"].to_numpy(float)
    edges, length = _recordings(time)
    found = [
        find_intervals(time[first:end], red[first:end])
        for (first, end), long in zip(pairwise(edges), length >= _SHORTEST_RECORDING, strict=True)
        if long
    ]
    instants, interval = np.hstack([np.empty((2, 0)), *found])
    ends = instants.round().astype(np.int64)
    recording = np.searchsorted(time[edges[:-1]], ends, side="right") - 1
    # An hour is put between recordings, so that no beat is judged by another recording's.
    checks = abnormal_intervals(ends + HOUR * recording, interval, settings.max_deviation)
    usable = ~np.any([rows for _, rows in checks], axis=0)
    clear = np.bincount(recording, interval * usable, len(length)) > _LEAST_FILLED * length
    usable &= clear[recording]
    return ends[usable], interval[usable], clear


def unusable(frames: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    edges, length = _recordings(frames["time"].to_numpy())
    yield "recording under 10 seconds", (length < _SHORTEST_RECORDING).repeat(np.diff(edges))
    yield "no clear pulse", ~_intervals(frames, settings)[2].repeat(np.diff(edges))


def compute(frames: pd.DataFrame, calendar: Calendar, settings: Settings) -> Values:
    ends, interval, _ = _intervals(frames, settings)
    beats = prepare(pd.DataFrame({"time": ends, "interval_ms": interval}))
    return heart_columns("pulse", beats, calendar, settings)


SENSOR = Sensor(heart_features("pulse", spot_only=True), compute, Settings, unusable)
