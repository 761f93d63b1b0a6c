"""The events in the person's calendar."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.measures import per_day
from moodtrace.features.readings import in_family, tally
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import HOUR, MINUTE, Calendar
from moodtrace.options import Options

# An all-day event lasts 23 hours when the clocks go forward.
_ALL_DAY = 23 * HOUR
_feature = in_family("PHO-9", zero_when_quiet=True)
FEATURES = (
    _feature("calendar_event_count", "count", "Events that start.", label="Calendar events"),
    _feature(
        "calendar_event_minutes",
        "minutes",
        "The summed lengths of those events; one of 23 hours or more counts with no minutes.",
        label="Time in calendar events",
    ),
)


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    yield "ends before it starts", (events["end"] < events["time"]).to_numpy()


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    time = events["time"].to_numpy()
    length = (events["end"] - events["time"]).to_numpy(float)
    minutes = np.where(length >= _ALL_DAY, 0, length / MINUTE)
    return {
        "calendar_event_count": per_day(calendar, calendar.day(time)),
        "calendar_event_minutes": tally(calendar, time, minutes),
    }


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
