"""Headphones, plugged in or paired."""

import numpy as np
import pandas as pd

from moodtrace.features.measures import per_day
from moodtrace.features.readings import in_family
from moodtrace.features.sensor import Emptied, Sensor, Values
from moodtrace.localtime import DAY, HOUR, Calendar
from moodtrace.options import Options

_LONGEST = 6 * HOUR
FEATURES = (
    in_family("PHO-14", zero_when_quiet=True, same_phone=True)(
        "headphones_connect_count",
        "count",
        "Times that headphones were connected.",
        label="Headphone connections",
    ),
    in_family("PHO-14", zero_when_quiet=True, same_phone=True)(
        "headphones_minutes",
        "minutes",
        "Time connected. Missing if a connection lasts over 6 hours, as its end may be lost.",
        label="Time with headphones",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    time, connected = events["time"].to_numpy(), (events["state"] == "connected").to_numpy()
    ended = np.flatnonzero(connected[:-1] & ~connected[1:] & (np.diff(time) <= DAY))
    start, end = time[ended], time[ended + 1]
    unknown = calendar.duration(start[end - start > _LONGEST], end[end - start > _LONGEST]) > 0
    return {
        "headphones_connect_count": per_day(calendar, calendar.day(time[connected])),
        "headphones_minutes": np.where(unknown, np.nan, calendar.duration(start, end)),
        "a connection lasts over 6 hours": Emptied(unknown),
    }


SENSOR = Sensor(FEATURES, compute, lookback=lambda settings: _LONGEST)
