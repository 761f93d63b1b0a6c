"""The phone's acceleration, gravity included: its size, its rhythm and the phone's tilt."""

from collections import defaultdict
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Array, Floats, Ints, ratio
from moodtrace.features.measures import per_day, summary
from moodtrace.features.phone.epochs import GRAVITY, runs, summarise
from moodtrace.features.phone.readings import SURVEY, in_family, mean, median, spread_features
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import MINUTE, Calendar
from moodtrace.options import Options

_EXERTION = 0.15 * GRAVITY**2
_FLAT_DEGREES, _UPRIGHT_DEGREES = 20, 70
_MAGNITUDE = spread_features(
    "accelerometer_{}_magnitude", "m/s2", "the rows' magnitudes, gravity included", SURVEY, "ACT-3"
)
_size, _rhythm, _tilt = map(in_family, ("ACT-3", "ACT-4", "ACT-5"))
FEATURES = (
    *_MAGNITUDE,
    _size("accelerometer_sensed_minutes", "minutes", "Clock minutes with two rows or more."),
    _size(
        "accelerometer_exertion_minutes",
        "minutes",
        "Those in which the three axes' variances add up to over 0.15 g squared.",
    ),
    _rhythm(
        "accelerometer_centroid_hz",
        "Hz",
        "Mean centroid of the magnitude's power from 0.3 to 5 Hz, over 10-second epochs with no "
        "gap over half a second and an SD of at least 0.3 m/s2.",
    ),
    _rhythm(
        "accelerometer_centroid_sd_hz",
        "Hz",
        "SD of those centroids: how much the rhythm fluctuates.",
        pooling="pooled_sd",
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
        found[:, at] = values.mean(), np.median(values), sd, values.min(), values.max()
    return {feature.name: values for feature, values in zip(_MAGNITUDE, found, strict=True)}


def _minutes(calendar: Calendar, day: Ints, epochs: dict[str, Array]) -> Columns:
    starts, _ = runs(epochs["time"] // MINUTE)
    rows, sums, squares = (
        np.add.reduceat(epochs[name], starts, axis=-1) for name in ("rows", "sums", "squares")
    )
    variance = ratio(squares - (sums**2).sum(axis=0) / rows, rows - 1)
    sensed = per_day(calendar, day[starts], rows > 1)
    exertion = per_day(calendar, day[starts], variance > _EXERTION)
    return {
        "accelerometer_sensed_minutes": sensed,
        "accelerometer_exertion_minutes": np.where(sensed > 0, exertion, np.nan),
    }


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    magnitudes, epochs = summarise(events, settings.unit)
    day, moving = calendar.day(epochs["time"]), ~np.isnan(epochs["centroid"])
    centroid = summary(calendar, day[moving], epochs["centroid"][moving])
    x, y, z = epochs["sums"]
    # Android and iOS give z opposite signs.
    tilt = np.degrees(np.arctan2(np.hypot(x, y), np.abs(z)))
    return {
        **_magnitude(calendar, day, epochs["rows"], magnitudes),
        **_minutes(calendar, day, epochs),
        "accelerometer_centroid_hz": centroid["mean"],
        "accelerometer_centroid_sd_hz": centroid["sd"],
        "accelerometer_dominant_hz": median(calendar, day[moving], epochs["strongest"][moving]),
        "accelerometer_tilt_degrees": mean(calendar, day, tilt),
        "accelerometer_flat_share": mean(calendar, day, tilt < _FLAT_DEGREES),
        "accelerometer_upright_share": mean(calendar, day, tilt > _UPRIGHT_DEGREES),
    }


SENSOR = Sensor(FEATURES, compute, Settings)
