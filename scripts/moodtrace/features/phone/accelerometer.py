"""The phone's acceleration, gravity included: its size, its rhythm and the phone's tilt."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Array, Floats, Ints, ranges, ratio
from moodtrace.features.measures import extreme, per_day, summary
from moodtrace.features.phone.epochs import GRAVITY, LEVELS, summarise
from moodtrace.features.readings import SURVEY, in_family, median, spread_features
from moodtrace.features.reducing import (
    DayOf,
    ReducingSensor,
    as_epochs,
    runs,
    stacked,
    without_reading,
)
from moodtrace.features.sensor import OBSERVED, ByHour, Columns, Values
from moodtrace.localtime import MINUTE, Calendar
from moodtrace.options import Options

_EXERTION = 0.15 * GRAVITY**2
_FLAT_DEGREES, _UPRIGHT_DEGREES = 20, 70
_MEAN, *_MAGNITUDE = spread_features(
    "accelerometer_{}_magnitude",
    "phone acceleration",
    "m/s2",
    "the rows' magnitudes, gravity included",
    SURVEY,
    "ACT-3",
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
        label="Time with accelerometer readings",
    ),
    _size(
        "accelerometer_exertion_minutes",
        "minutes",
        "Time in 10-second epochs in which the three axes' variances add up to over 0.15 g "
        "squared. Each burst of a duty cycle stands for the time until the next.",
        filled=True,
        label="Time in exertion",
    ),
    _rhythm(
        "accelerometer_centroid_hz",
        "Hz",
        "Mean centroid of the magnitude's power from 0.3 to 5 Hz, over 10-second epochs with no "
        "gap over half a second and an SD of at least 0.3 m/s2.",
        filled=True,
        label="Mean frequency of movement",
    ),
    _rhythm(
        "accelerometer_centroid_sd_hz",
        "Hz",
        "SD of the epochs' spectral centroids, which shows how much the pace of movement varies.",
        pooling="pooled_sd",
        read_every=_FOR_RANGE_MINUTES,
        label="SD of movement frequency",
    ),
    _rhythm(
        "accelerometer_dominant_hz",
        "Hz",
        "Median of the strongest frequency in each 10-second epoch with movement.",
        label="Dominant frequency of movement",
    ),
    _tilt(
        "accelerometer_tilt_degrees",
        "degrees",
        "Mean over 10-second epochs of the display's angle to the ground, from 0 (flat, face up "
        "or down) to 90.",
        label="Tilt of the phone",
    ),
    _tilt(
        "accelerometer_flat_share",
        "0 to 1",
        "Share of the epochs at under 20 degrees.",
        label="Share of time with the phone flat",
    ),
    _tilt(
        "accelerometer_upright_share",
        "0 to 1",
        "Share of the epochs at over 70 degrees.",
        label="Share of time with the phone upright",
    ),
)


class Settings(Options):
    """`features.accelerometer`"""

    unit: Literal["auto", "g", "m/s2"] = Field(
        "auto",
        description="The files' unit. Android writes m/s2 and iOS g; `auto` tells them apart by "
        "the size of gravity, for each phone and hour.",
    )


def reduce(pieces: Iterable[pd.DataFrame], day_of: DayOf, settings: Settings) -> pd.DataFrame:
    return stacked([summarise(rows, settings.unit) for rows in pieces])


def _medians(calendar: Calendar, day: Ints, epochs: dict[str, Array]) -> Floats:
    """Each of an epoch's levels stands for an equal share of its rows."""
    levels, found = (
        np.column_stack([epochs[name] for name in LEVELS]),
        np.full(len(calendar), np.nan),
    )
    share = np.maximum(epochs["rows"] / len(LEVELS), 1)
    for at, own in pd.Series(day).groupby(day).indices.items():
        known = ~np.isnan(values := levels[own])
        order = np.argsort(values := values[known].astype(float))
        weights = share[own].repeat(known.sum(axis=1))[order]
        found[at] = np.interp(weights.sum() / 2, weights.cumsum() - weights / 2, values[order])
    return found


def _magnitude(calendar: Calendar, epochs: dict[str, Array]) -> Columns:
    day, rows = calendar.day(epochs["time"]), epochs["rows"]
    count, total, squares = (
        per_day(calendar, day, each) for each in (rows, epochs["magnitudes"], epochs["squares"])
    )
    found = (
        _medians(calendar, day, epochs),
        np.sqrt(ratio(np.maximum(squares - ratio(total**2, count, 0), 0), count - 1)),
        extreme(calendar, day, epochs["least"], np.fmin),
        extreme(calendar, day, epochs["greatest"], np.fmax),
    )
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
    level = sum(epochs[f"sum_{axis}"] ** 2 for axis in "xyz") / size
    variance = ratio(epochs["squares"] - level, size - 1)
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
    epochs = as_epochs(events, reduce, calendar, settings)
    time, has_beat = epochs["time"], ~np.isnan(epochs["centroid"])
    moving, centroids = time[has_beat], epochs["centroid"][has_beat]
    moving_day = calendar.day(moving)
    centroid = summary(calendar, moving_day, centroids)
    x, y, z = (epochs[f"sum_{axis}"] for axis in "xyz")
    # Android and iOS give z opposite signs.
    tilt = np.degrees(np.arctan2(np.hypot(x, y), np.abs(z)))
    count = calendar.count(time)
    return {
        _MEAN.name: ByHour(
            calendar.count(time, epochs["magnitudes"]), calendar.count(time, epochs["rows"])
        ),
        **_magnitude(calendar, epochs),
        **_minutes(calendar, epochs),
        "accelerometer_centroid_hz": ByHour(
            calendar.count(moving, centroids), calendar.count(moving)
        ),
        "accelerometer_centroid_sd_hz": centroid["sd"],
        "accelerometer_dominant_hz": median(calendar, moving_day, epochs["strongest"][has_beat]),
        "accelerometer_tilt_degrees": ByHour(calendar.count(time, tilt), count),
        "accelerometer_flat_share": ByHour(calendar.count(time, tilt < _FLAT_DEGREES), count),
        "accelerometer_upright_share": ByHour(calendar.count(time, tilt > _UPRIGHT_DEGREES), count),
    }


SENSOR = ReducingSensor(FEATURES, compute, Settings, without_reading, reduce=reduce)
