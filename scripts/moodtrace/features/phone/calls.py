"""Phone calls."""

import numpy as np
import pandas as pd

from moodtrace.features.measures import per_day
from moodtrace.features.phone.communication import shared_columns, shared_features
from moodtrace.features.readings import spread, spread_features
from moodtrace.features.sensor import Columns, Feature, Sensor, levels
from moodtrace.localtime import Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import CALL_CODES, CALL_KINDS

_TALK = "calls_talk_{}_seconds"
FEATURES = (
    *(
        Feature(
            f"calls_{kind}_count",
            "count",
            description,
            zero_when_quiet=True,
            family="PHO-1",
            label=f"{kind.title()} calls",
        )
        for kind, description in (
            ("incoming", "Answered incoming calls that start on the day."),
            ("outgoing", "Calls made, answered or not."),
            ("missed", "Incoming calls that were not answered."),
        )
    ),
    *(
        Feature(
            f"calls_{kind}_seconds",
            "seconds",
            f"Talk time of the day's {kind} calls.",
            zero_when_quiet=True,
            family="PHO-2",
            label=f"Time in {kind} calls",
        )
        for kind in ("incoming", "outgoing")
    ),
    *spread_features(
        _TALK, "call length", "seconds", "the lengths of the answered calls", "", "PHO-2"
    ),
    *shared_features("calls"),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day = calendar.day(events["time"].to_numpy())
    kind = levels(events["kind"], CALL_KINDS + CALL_CODES)
    seconds = events["seconds"].to_numpy(float)
    answered = (kind < CALL_KINDS.index("missed")) & (seconds > 0)
    columns = shared_columns("calls", events, calendar)
    columns |= spread(_TALK, calendar, day[answered], seconds[answered])
    for code, name in enumerate(CALL_KINDS):
        columns[f"calls_{name}_count"] = per_day(calendar, day, kind == code)
        if name != "missed":
            columns[f"calls_{name}_seconds"] = per_day(
                calendar, day, np.where(kind == code, seconds, 0)
            )
    return columns


SENSOR = Sensor(FEATURES, compute)
