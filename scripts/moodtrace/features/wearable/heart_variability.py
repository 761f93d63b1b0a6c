"""The variability of the heart, as a watch works it out from a minute or so of beats."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, run_starts
from moodtrace.features.readings import mean
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import HOUR, Calendar
from moodtrace.options import Options

_HIGHEST_MS = 500
FEATURES = (
    Feature(
        "heart_variability_sdnn_ms",
        "ms",
        "Mean of the watch's short readings of the SD of the intervals between beats. Each hour "
        "with a reading weighs the same.",
        # It is higher in sleep, so a night without the watch would lower it.
        needs="whole_day",
        label="Heart rate variability, SDNN",
    ),
)


def unusable(rows: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    possible = rows["sdnn_ms"].between(0, _HIGHEST_MS, "right")
    yield f"variability outside 0 to {_HIGHEST_MS} ms", np.asarray(~possible)


def compute(rows: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    time = rows["time"].to_numpy()
    first = run_starts(time // HOUR, day := calendar.day(time))
    hour = np.cumsum(first) - 1
    hourly = np.bincount(hour, rows["sdnn_ms"]) / np.bincount(hour)
    return {"heart_variability_sdnn_ms": mean(calendar, day[first], hourly)}


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
