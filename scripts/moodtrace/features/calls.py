"""Phone calls."""

import numpy as np
import pandas as pd

from moodtrace.features.measures import distinct_contacts, per_day
from moodtrace.features.sensor import Columns, Feature, Sensor, levels
from moodtrace.localtime import Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import CALL_CODES, CALL_KINDS

FEATURES = tuple(
    Feature(name, unit, description, zero_when_quiet=True)
    for name, unit, description in (
        ("calls_incoming_count", "count", "Answered incoming calls that start on the day."),
        ("calls_outgoing_count", "count", "Calls made, answered or not."),
        ("calls_missed_count", "count", "Incoming calls that were not answered."),
        ("calls_incoming_seconds", "seconds", "Talk time of the day's incoming calls."),
        ("calls_outgoing_seconds", "seconds", "Talk time of the day's outgoing calls."),
        ("calls_contact_count", "count", "Different contacts; missing on iOS, which names none."),
    )
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day = calendar.day(events["time"].to_numpy())
    kind = levels(events["kind"], CALL_KINDS + CALL_CODES)
    seconds = events["seconds"].to_numpy(float)
    columns = {"calls_contact_count": distinct_contacts(calendar, events)}
    for code, name in enumerate(CALL_KINDS):
        columns[f"calls_{name}_count"] = per_day(calendar, day, kind == code)
        if name != "missed":
            columns[f"calls_{name}_seconds"] = per_day(
                calendar, day, np.where(kind == code, seconds, 0)
            )
    return columns


SENSOR = Sensor(FEATURES, compute)
