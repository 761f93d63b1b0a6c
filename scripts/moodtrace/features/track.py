"""Location fixes as a track in metres, in which each point holds for a known time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, run_starts
from moodtrace.localtime import SECOND, Calendar

EARTH_RADIUS_M = 6_371_008.8
# For fixes that state no accuracy.
ASSUMED_ACCURACY_M = 50.0
_BIN = 30 * SECOND


@dataclass(frozen=True)
class Track:
    time: Ints
    position: Floats
    """Points x 3, in metres from the first fix, on axes through the Earth: no projection."""
    accuracy: Floats
    held: Ints
    """Milliseconds until the next point; 0 before a gap. No point holds past midnight."""
    day: Ints


def positions(fixes: pd.DataFrame) -> Floats:
    north, east = (
        np.radians(fixes["latitude"].to_numpy()),
        np.radians(fixes["longitude"].to_numpy()),
    )
    ring = np.cos(north)
    on_sphere: Floats = np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])
    return EARTH_RADIUS_M * on_sphere


def accuracies(fixes: pd.DataFrame) -> Floats:
    stated = fixes["accuracy"].to_numpy(float) if "accuracy" in fixes else np.zeros(len(fixes))
    return np.where(stated > 0, stated, ASSUMED_ACCURACY_M)


def lengths(vectors: Floats) -> Floats:
    length: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return length


def weighted_means(values: Floats, weights: Floats, first: Bools) -> Floats:
    """The mean of each run of rows; `first` marks where runs start."""
    starts = np.flatnonzero(first)
    means: Floats = (
        np.add.reduceat(values * weights[:, None], starts)
        / np.add.reduceat(weights, starts)[:, None]
    )
    return means


def build_track(fixes: pd.DataFrame, calendar: Calendar, max_gap: float) -> Track:
    time, accuracy, position = fixes["time"].to_numpy(), accuracies(fixes), positions(fixes)
    points = np.column_stack([position - position[0], accuracy])
    if not (first := run_starts(time // _BIN)).all():
        # Errors seconds apart are alike, so the mean is no more accurate than its fixes.
        time, points = time[first], weighted_means(points, accuracy**-2.0, first)
    joined = np.append(np.diff(time) <= max_gap, False)
    # A copy of the point in force at each midnight keeps every day's points to itself.
    midnights = calendar.midnights()
    before = np.searchsorted(time, midnights, side="right") - 1
    crossed = (before >= 0) & joined[before] & (time[before] < midnights)
    before = before[crossed]
    time = np.insert(time, before + 1, midnights[crossed])
    points = np.insert(points, before + 1, points[before], axis=0)
    held = np.diff(time, append=time[-1]) * np.insert(joined, before + 1, True)
    return Track(time, points[:, :3], points[:, 3], held, calendar.day(time))
