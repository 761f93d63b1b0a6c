"""Headphones, plugged in or paired."""

import numpy as np
import pandas as pd

from moodtrace.features.measures import per_day
from moodtrace.features.phone.readings import in_family
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import HOUR, Calendar
from moodtrace.options import Options

_LONGEST = 6 * HOUR
FEATURES = (
    in_family("PHO-14", zero_when_quiet=True, same_phone=True)(
        "headphones_connect_count", "count", "Times that headphones were connected."
    ),
    in_family("PHO-14", zero_when_quiet=True, same_phone=True)(
        "headphones_minutes",
        "minutes",
        "Time connected; a connection that is not ended within 6 hours counts with no minutes.",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    time, connected = events["time"].to_numpy(), (events["state"] == "connected").to_numpy()
    ended = np.flatnonzero(connected[:-1] & ~connected[1:] & (np.diff(time) <= _LONGEST))
    return {
        "headphones_connect_count": per_day(calendar, calendar.day(time[connected])),
        "headphones_minutes": calendar.duration(time[ended], time[ended + 1]),
    }


SENSOR = Sensor(FEATURES, compute, lookback=lambda settings: _LONGEST)
