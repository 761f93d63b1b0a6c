"""A watch's heart rate. Each minute weighs the same, as watches read faster in exercise."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.measures import per_day, summary
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.features.wearable.minutes import Minutes, per_minute
from moodtrace.features.wearable.wear import (
    HIGHEST_BPM,
    LOWEST_BPM,
    WornSettings,
    possible_bpm,
    where_worn,
    worn_feature,
)
from moodtrace.localtime import Calendar
from moodtrace.streams.wearable import HEART_ZONES

_WORDS = {"mean": "Mean", "median": "Median", "sd": "SD", "min": "Least", "max": "Greatest"}
FEATURES = (
    *(
        Feature(
            f"heart_rate_{name}_bpm",
            "beats a minute",
            f"{word} of the minutes' mean heart rates.",
            pooling="pooled_sd" if name == "sd" else "mean",
        )
        for name, word in _WORDS.items()
    ),
    worn_feature("heart_rate"),
    *(
        Feature(
            f"heart_rate_{zone}_minutes",
            "minutes",
            f"Time in the zone that the file calls {zone.replace('_', ' ')}.",
        )
        for zone in HEART_ZONES
    ),
)


def _minutes(readings: pd.DataFrame, values: pd.Series | Bools) -> Minutes:
    time, seconds = readings["time"].to_numpy(), np.full(len(readings), np.nan)
    return per_minute(time, np.asarray(values, float), seconds, adds_up=False)


def _zone_columns(readings: pd.DataFrame, calendar: Calendar) -> Columns:
    if "zone" not in readings:
        return {}
    which, words = pd.factorize(readings["zone"], use_na_sentinel=False)
    letters = np.array([re.sub("[^a-z]", "", str(word).lower()) for word in words])
    inside = {zone: (letters == zone.replace("_", ""))[which] for zone in HEART_ZONES}
    if not np.any([*inside.values()]):
        return {}
    shares = {zone: _minutes(readings, rows) for zone, rows in inside.items()}
    totals = {
        f"{zone}_minutes": per_day(calendar, calendar.day(share.time), share.value)
        for zone, share in shares.items()
    }
    any_zone = np.sum([*totals.values()], axis=0) > 0
    return {name: np.where(any_zone, total, np.nan) for name, total in totals.items()}


def unusable(readings: pd.DataFrame, settings: WornSettings) -> Iterator[tuple[str, Bools]]:
    yield f"heart rate outside {LOWEST_BPM} to {HIGHEST_BPM}", ~possible_bpm(readings)


def compute(readings: pd.DataFrame, calendar: Calendar, settings: WornSettings) -> Columns:
    time, bpm, _ = _minutes(readings, readings["bpm"])
    day = calendar.day(time)
    median = pd.Series(bpm).groupby(day).median().reindex(range(len(calendar))).to_numpy()
    rates = summary(calendar, day, bpm) | {"median": median}
    columns = {f"{name}_bpm": rates[name] for name in _WORDS} | _zone_columns(readings, calendar)
    return where_worn("heart_rate", columns, time, calendar, settings)


SENSOR = Sensor(FEATURES, compute, WornSettings, unusable)
