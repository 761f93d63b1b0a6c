"""Location fixes as a track in metres, in which each point holds for a known time."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, run_starts
from moodtrace.localtime import MINUTE, SECOND, Calendar

EARTH_RADIUS_M = 6_371_008.8
# For fixes that state no accuracy.
ASSUMED_ACCURACY_M = 50.0
_BIN = 30 * SECOND
# A fix further off than this many times its accuracy has moved.
ERRORS = 3
DENSE = 6 * MINUTE
"""Between sparser fixes, a pause or a short trip goes unseen."""
MEASURED, IMPUTED, GUESSED = range(3)
"""How the time of travel is known: from dense fixes, from bursts of them, or hardly at all."""


@dataclass(frozen=True)
class Track:
    time: Ints
    position: Floats
    """Points x 3, in metres from the first fix, on axes through the Earth: no projection."""
    accuracy: Floats
    speed: Floats
    """In metres a second, as the phone reported it; else NaN."""
    held: Ints
    """Milliseconds until the next point; 0 before a gap."""
    rests: Bools
    """The person is known to stay at the point for all the time that it holds."""
    travels: Bools
    """The point was put into a gap, on the way between two fixes and near neither."""
    detour: Floats
    """The metres so far by which the way through gaps was longer than a straight line."""
    basis: Ints
    day: Ints
    """Empty until `split_track`, after which no point holds past midnight."""

    def with_copies(self, of: Ints, time: Ints) -> tuple["Track", Ints]:
        """With each of these points repeated at a later time, and the point that each one was."""
        point = np.insert(np.arange(len(self.time)), of + 1, of)
        time = np.insert(self.time, of + 1, time)
        copied = {
            name: values.take(point, axis=0)
            for name, values in vars(self).items()
            if name not in ("time", "held", "day")
        }
        held = np.diff(time, append=time[-1]) * (self.held[point] > 0)
        return replace(self, time=time, held=held, **copied), point


class Legs(NamedTuple):
    """From each point of a track to the next. The last leg is empty."""

    interval: Ints
    metres: Floats
    moves: Bools
    """Its ends are too far apart to be one place."""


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


def reported_speeds(fixes: pd.DataFrame) -> Floats:
    stated = fixes["speed"].to_numpy(float) if "speed" in fixes else np.full(len(fixes), np.nan)
    return np.where(stated >= 0, stated, np.nan)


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


def legs_of(time: Ints, position: Floats, accuracy: Floats, radius: float) -> Legs:
    metres = np.append(lengths(np.diff(position, axis=0)), 0)
    squares = (ERRORS * accuracy) ** 2
    moves = (metres > radius) & (metres**2 > squares + np.roll(squares, -1))
    return Legs(np.diff(time, append=time[-1]), metres, moves)


def build_track(fixes: pd.DataFrame, max_gap: float, radius: float) -> tuple[Track, Legs]:
    time, accuracy, position = fixes["time"].to_numpy(), accuracies(fixes), positions(fixes)
    position -= position[0].copy()
    if not (first := run_starts(time // _BIN)).all():
        # Errors seconds apart are alike, so the mean is no more accurate than its fixes.
        points = np.column_stack([position, accuracy, time % _BIN])
        means = weighted_means(points, accuracy**-2.0, first)
        position, accuracy = np.ascontiguousarray(means[:, :3]), means[:, 3]
        time = time[first] // _BIN * _BIN + means[:, 4].round().astype(np.int64)
    legs = legs_of(time, position, accuracy, radius)
    sparse = legs.interval > DENSE
    track = Track(
        time,
        position,
        accuracy,
        reported_speeds(fixes)[first],
        held=legs.interval * (legs.interval <= max_gap),
        rests=sparse & ~legs.moves,
        travels=np.zeros(len(time), dtype=bool),
        detour=np.zeros(len(time)),
        basis=np.where(sparse, GUESSED, MEASURED),
        day=np.zeros(0, dtype=np.int64),
    )
    return track, legs


def split_track(track: Track, calendar: Calendar) -> tuple[Track, Ints]:
    """With a copy of the point in force as each day starts, and the point that each one was."""
    edges = calendar.midnights()
    before = np.searchsorted(track.time, edges, side="right") - 1
    since = edges - track.time[before]
    crossed = (since > 0) & (since < track.held[before])
    split, point = track.with_copies(before[crossed], edges[crossed])
    return replace(split, day=calendar.day_after(split.time)), point
