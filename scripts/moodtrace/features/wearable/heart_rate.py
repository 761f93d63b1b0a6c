"""A watch's heart rate. Each minute weighs the same, as watches read faster in exercise."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, run_starts
from moodtrace.features.measures import summary
from moodtrace.features.readings import STATISTICS
from moodtrace.features.sensor import ByHour, Feature, Sensor, Values
from moodtrace.features.wearable.minutes import per_minute
from moodtrace.features.wearable.wear import (
    HIGHEST_BPM,
    LOWEST_BPM,
    WornSettings,
    only_on,
    possible_bpm,
    pulse_until,
    where_worn,
    worn_feature,
)
from moodtrace.localtime import HOUR, MINUTE, SECOND, Calendar
from moodtrace.streams.wearable import HEART_ZONES

_LABELS = STATISTICS | {"sd": "Within-day SD of"}
# An extreme, or a burst of exercise, falls between readings that are further apart.
_FOR_BRIEF_MINUTES = 7.5
FEATURES = (
    *(
        Feature(
            f"heart_rate_{name}_bpm",
            "beats a minute",
            f"{word} of the minutes' mean heart rates.",
            pooling="pooled_sd" if name == "sd" else "mean",
            needs="whole_day",
            filled=name == "mean",
            read_every=_FOR_BRIEF_MINUTES if name in ("min", "max") else 0,
            label=f"{_LABELS[name]} heart rate",
        )
        for name, word in STATISTICS.items()
    ),
    worn_feature("heart_rate"),
    *(
        Feature(
            f"heart_rate_{zone}_minutes",
            "minutes",
            f"Time in the zone that the file calls {zone.replace('_', ' ')}.",
            needs="whole_day" if zone == "out_of_range" else "waking_day",
            filled=True,
            read_every=_FOR_BRIEF_MINUTES if zone in ("cardio", "peak") else 0,
            label=f"Time in the {zone.replace('_', '-')} heart zone",
        )
        for zone in HEART_ZONES
    ),
)


def _minutes(readings: pd.DataFrame, values: pd.Series | Bools, held: bool) -> tuple[Ints, Floats]:
    """Each minute's mean reading, which holds until the next if the watch only spot-checks."""
    minute = (readings["time"].to_numpy() + SECOND // 2) // MINUTE * MINUTE
    first = run_starts(minute)
    which = np.cumsum(first) - 1
    means = np.bincount(which, np.asarray(values, float)) / np.bincount(which)
    start = minute[first]
    end = pulse_until(start) if held else start + MINUTE
    time, value, _ = per_minute(start, end, means, adds_up=False)
    return time, value


def _zone_columns(
    readings: pd.DataFrame, calendar: Calendar, held: bool
) -> dict[str, Floats | ByHour]:
    if "zone" not in readings:
        return {}
    which, words = pd.factorize(readings["zone"], use_na_sentinel=False)
    letters = np.array([re.sub("[^a-z]", "", str(word).lower()) for word in words])
    inside = {zone: (letters == zone.replace("_", ""))[which] for zone in HEART_ZONES}
    if not np.any([*inside.values()]):
        return {}
    totals = {
        zone: calendar.count(*_minutes(readings, rows, held)) for zone, rows in inside.items()
    }
    any_zone = np.sum([*totals.values()], axis=(0, 2)) > 0
    return {f"{zone}_minutes": only_on(any_zone, ByHour(each)) for zone, each in totals.items()}


def unusable(readings: pd.DataFrame, settings: WornSettings) -> Iterator[tuple[str, Bools]]:
    yield f"heart rate outside {LOWEST_BPM} to {HIGHEST_BPM}", ~possible_bpm(readings)


def compute(readings: pd.DataFrame, calendar: Calendar, settings: WornSettings) -> Values:
    held = settings.min_hours > 0
    time, bpm = _minutes(readings, readings["bpm"], held)
    day = calendar.day(time)
    median = pd.Series(bpm).groupby(day).median().reindex(range(len(calendar))).to_numpy()
    rates = summary(calendar, day, bpm) | {"median": median}
    columns = {
        **{f"{name}_bpm": rates[name] for name in STATISTICS},
        "mean_bpm": ByHour(calendar.count(time, bpm), calendar.count(time)),
        **_zone_columns(readings, calendar, held),
    }
    return where_worn("heart_rate", columns, time, calendar, settings)


SENSOR = Sensor(FEATURES, compute, WornSettings, unusable, lookback=lambda settings: 3 * HOUR)
