"""Sleep from a row for each night or nap, stamped with its end."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.features.wearable.minutes import numbers
from moodtrace.features.wearable.nights import (
    LONGEST_SLEEP,
    Sleeps,
    marks,
    night_columns,
    night_features,
)
from moodtrace.features.wearable.rhythm import RhythmSettings
from moodtrace.localtime import Calendar


def unusable(rows: pd.DataFrame, settings: RhythmSettings) -> Iterator[tuple[str, Bools]]:
    start, end = numbers(rows, "start"), numbers(rows, "time")
    sound = (end > start) & (end - start <= LONGEST_SLEEP)
    yield "sleep does not end within 18 hours after its start", ~sound
    # An edited or a twice synced night comes again with other times; the first to end stays.
    overlaps, free_from = np.zeros(len(rows), dtype=bool), -np.inf
    for row in np.flatnonzero(sound):
        overlaps[row] = start[row] < free_from
        free_from = free_from if overlaps[row] else end[row]
    yield "overlaps an earlier sleep", overlaps


def compute(rows: pd.DataFrame, calendar: Calendar, settings: RhythmSettings) -> Columns:
    spans = rows["start"].to_numpy(np.int64), rows["time"].to_numpy()
    sleeps = Sleeps(*spans, numbers(rows, "asleep_minutes"), marks(rows))
    columns = night_columns(sleeps, spans, calendar, settings)
    return {f"sleep_log_{name}": values for name, values in columns.items()}


SENSOR = Sensor(night_features("sleep_log"), compute, RhythmSettings, unusable)
