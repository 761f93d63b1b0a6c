"""How completely the battery's changes were logged."""

import numpy as np
import pandas as pd

from moodtrace.features.measures import ASARE_2021, per_day
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

FEATURES = (
    Feature(
        "battery_missed_intervals",
        "count",
        "Steps of 1% in the battery level, between rows of the day, for which no row was logged.",
        ASARE_2021,
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    known = events[events["level"].notna()].sort_values("device", kind="stable")
    day, level = calendar.day(known["time"].to_numpy()), known["level"].to_numpy()
    # Some exports give a fraction, not a percentage.
    is_fraction = per_day(calendar, day, level > 1) == 0
    percent = np.round(np.where(is_fraction[day], 100 * level, level))
    together = (np.diff(day) == 0) & (np.diff(known["device"]) == 0)
    missed = per_day(calendar, day[1:], np.maximum(np.abs(np.diff(percent)) - 1, 0) * together)
    return {"battery_missed_intervals": np.where(per_day(calendar, day) > 0, missed, np.nan)}


SENSOR = Sensor(FEATURES, compute)
