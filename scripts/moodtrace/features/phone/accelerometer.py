"""The phone's acceleration, gravity included: its size, its rhythm and the phone's tilt."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Array, Bools, Floats, Ints, ranges, ratio
from moodtrace.features.measures import per_day, summary
from moodtrace.features.phone.epochs import GRAVITY, runs, summarise
from moodtrace.features.phone.readings import SURVEY, in_family, median, spread_features
from moodtrace.features.sensor import OBSERVED, ByHour, Columns, Sensor, Values
from moodtrace.localtime import MINUTE, Calendar
from moodtrace.options import Options

_EXERTION = 0.15 * GRAVITY**2
_FLAT_DEGREES, _UPRIGHT_DEGREES = 20, 70
_MEAN, *_MAGNITUDE = spread_features(
    "accelerometer_{}_magnitude", "m/s2", "the rows' magnitudes, gravity included", SURVEY, "ACT-3"
)
_MEDIAN, _SD, *_EXTREMES = _MAGNITUDE
_LONGEST_CYCLE_MINUTES, _SHORT_GAP_MINUTES = 45, 2
# Whole walks fall between bursts that are further apart, so a day's range is not seen.
_FOR_RANGE_MINUTES = 15
_size, _rhythm = in_family("ACT-3"), in_family("ACT-4")
_tilt = in_family("ACT-5", needs="whole_day", filled=True)
FEATURES = (
    replace(_MEAN, needs="whole_day", spot=True, filled=True),
    replace(_MEDIAN, needs="whole_day", spot=True),
    replace(_SD, needs="whole_day"),
    *(
        replace(each, needs="whole_day", spot=True, read_every=_FOR_RANGE_MINUTES)
        for each in _EXTREMES
    ),
    _size(
        "accelerometer_sensed_minutes",
        "minutes",
        "Clock minutes with two rows or more.",
        coverage=True,
    ),
    _size(
        "accelerometer_exertion_minutes",
        "minutes",
        "Time in 10-second epochs in which the three axes' variances add up to over 0.15 g "
        "squared. Each burst of a duty cycle stands for the time until the next.",
        filled=True,
    ),
    _rhythm(
        "accelerometer_centroid_hz",
        "Hz",
        "Mean centroid of the magnitude's power from 0.3 to 5 Hz, over 10-second epochs with no "
        "gap over half a second and an SD of at least 0.3 m/s2.",
        filled=True,
    ),
    _rhythm(
        "accelerometer_centroid_sd_hz",
        "Hz",
        "SD of those centroids: how much the rhythm fluctuates.",
        pooling="pooled_sd",
        read_every=_FOR_RANGE_MINUTES,
    ),
    _rhythm("accelerometer_dominant_hz", "Hz", "Median of those epochs' strongest frequencies."),
    _tilt(
        "accelerometer_tilt_degrees",
        "degrees",
        "Mean over 10-second epochs of the display's angle to the ground, from 0 (flat, face up "
        "or down) to 90.",
    ),
    _tilt("accelerometer_flat_share", "0 to 1", "Share of the epochs at under 20 degrees."),
    _tilt("accelerometer_upright_share", "0 to 1", "Share of the epochs at over 70 degrees."),
)


class Settings(Options):
    """`features.accelerometer`"""

    unit: Literal["auto", "g", "m/s2"] = Field(
        "auto",
        description="The files' unit. Android writes m/s2 and iOS g; `auto` tells them apart by "
        "the size of gravity, for each phone and hour.",
    )


def _magnitude(calendar: Calendar, day: Ints, rows: Ints, magnitudes: Floats) -> Columns:
    """A day at a time, as there is no room for scratch arrays as long as the stream."""
    edges = np.append(0, np.cumsum(rows))
    parts = defaultdict(list)
    for first, epochs in zip(*runs(day), strict=True):
        parts[day[first]].append(magnitudes[edges[first] : edges[first + epochs]])
    found = np.full((len(_MAGNITUDE), len(calendar)), np.nan)
    for at, pieces in parts.items():
        values = np.concatenate(pieces, dtype=float)
        sd = values.std(ddof=1) if len(values) > 1 else np.nan
        found[:, at] = np.median(values), sd, values.min(), values.max()
    return {feature.name: values for feature, values in zip(_MAGNITUDE, found, strict=True)}


def _with_cycles_filled(time: Ints, rows: Ints, exerted: Floats) -> tuple[Ints, Floats]:
    """Every observed minute, and its share of exertion, from the minutes that have rows.

    Only a gap that recurs is a duty cycle's. After any other, the phone may have lain still.
    """
    minute = time // MINUTE
    first, length = runs(minute - np.arange(len(minute)))
    period = np.diff(minute[first], append=np.inf)
    shorter = np.minimum(period[1:], period[:-1])
    alike = np.maximum(period[1:], period[:-1]) <= 1.25 * shorter + 1
    recurs = np.append(alike, False) | np.append(False, alike)
    # A burst or two of a cycle may be lost.
    usual = np.where(recurs, period, 0)
    recurs |= period <= 3 * np.maximum(np.append(usual[1:], 0), np.append(0, usual[:-1])) + 1
    cycles = (period <= _LONGEST_CYCLE_MINUTES) & (recurs | (period - length <= _SHORT_GAP_MINUTES))
    # By rows, as a burst may barely reach into a minute.
    share = np.add.reduceat(rows * exerted, first) / np.add.reduceat(rows, first)
    burst, later = ranges(length, np.where(cycles, period, length).astype(np.int64))
    own = np.where(cycles.repeat(length), share.repeat(length), exerted)
    return np.append(time, time[first][burst] + later * MINUTE), np.append(own, share[burst])


def _minutes(calendar: Calendar, epochs: dict[str, Array]) -> Values:
    starts, _ = runs(epochs["time"] // MINUTE)
    # An epoch is as short as a duty cycle's burst; a whole minute would vary more than one.
    size, day = epochs["rows"], calendar.day(epochs["time"])
    variance = ratio(epochs["squares"] - (epochs["sums"] ** 2).sum(axis=0) / size, size - 1)
    rows, exerted = (
        np.add.reduceat(each, starts) for each in (size, size * (variance > _EXERTION))
    )
    sensed = per_day(calendar, day[starts], rows > 1)
    time, share = _with_cycles_filled(epochs["time"][starts], rows, exerted / rows)
    # Single rows show no variance.
    unknown = per_day(calendar, day, size > 1) < per_day(calendar, day) / 2
    return {
        "accelerometer_sensed_minutes": sensed,
        "accelerometer_exertion_minutes": ByHour(
            np.where(unknown[:, None], np.nan, calendar.count(time, share))
        ),
        OBSERVED: calendar.count(time),
    }


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Values:
    magnitudes, epochs = summarise(events, settings.unit)
    time, moving = epochs["time"], epochs["moving_time"]
    moving_day = calendar.day(moving)
    centroid = summary(calendar, moving_day, epochs["centroid"])
    x, y, z = epochs["sums"]
    # Android and iOS give z opposite signs.
    tilt = np.degrees(np.arctan2(np.hypot(x, y), np.abs(z)))
    count = calendar.count(time)
    return {
        _MEAN.name: ByHour(
            calendar.count(time, epochs["magnitudes"]), calendar.count(time, epochs["rows"])
        ),
        **_magnitude(calendar, calendar.day(time), epochs["rows"], magnitudes),
        **_minutes(calendar, epochs),
        "accelerometer_centroid_hz": ByHour(
            calendar.count(moving, epochs["centroid"]), calendar.count(moving)
        ),
        "accelerometer_centroid_sd_hz": centroid["sd"],
        "accelerometer_dominant_hz": median(calendar, moving_day, epochs["strongest"]),
        "accelerometer_tilt_degrees": ByHour(calendar.count(time, tilt), count),
        "accelerometer_flat_share": ByHour(calendar.count(time, tilt < _FLAT_DEGREES), count),
        "accelerometer_upright_share": ByHour(calendar.count(time, tilt > _UPRIGHT_DEGREES), count),
    }


def unusable(events: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    zero = events["x"].to_numpy() == 0
    for axis in "yz":
        zero &= events[axis].to_numpy() == 0
    yield "all three axes are 0", zero


SENSOR = Sensor(FEATURES, compute, Settings, unusable)
