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
    return on_earth(fixes["latitude"].to_numpy(), fixes["longitude"].to_numpy())


def on_earth(latitude: Floats, longitude: Floats) -> Floats:
    north, east = np.radians(latitude), np.radians(longitude)
    ring = np.cos(north)
    on_sphere: Floats = np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])
    return EARTH_RADIUS_M * on_sphere


def accuracies(fixes: pd.DataFrame) -> Floats:
    stated = fixes["accuracy"].to_numpy(float) if "accuracy" in fixes else np.zeros(len(fixes))
    return np.where(stated > 0, stated, ASSUMED_ACCURACY_M)


def lengths(vectors: Floats) -> Floats:
    length: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return length


def arc(chords: Floats) -> Floats:
    """The metres along the Earth between points that lie this far apart through it."""
    metres: Floats = 2 * EARTH_RADIUS_M * np.arcsin(np.minimum(chords / (2 * EARTH_RADIUS_M), 1))
    return metres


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
    held = np.diff(time, append=time[-1]) * joined
    track = Track(time, points[:, :3], points[:, 3], held, np.zeros(0, dtype=np.int64))
    return split_track(track, calendar)[0]


def split_track(track: Track, calendar: Calendar) -> tuple[Track, Ints]:
    """With a copy of the point in force as each day starts, and the point that each one was."""
    edges = calendar.midnights()
    before = np.searchsorted(track.time, edges, side="right") - 1
    since = edges - track.time[before]
    crossed = (since > 0) & (since < track.held[before])
    at = before[crossed] + 1
    point = np.insert(np.arange(len(track.time)), at, at - 1)
    time = np.insert(track.time, at, edges[crossed])
    held = np.diff(time, append=time[-1]) * (track.held[point] > 0)
    split = Track(
        time, track.position[point], track.accuracy[point], held, calendar.day_after(time)
    )
    return split, point
