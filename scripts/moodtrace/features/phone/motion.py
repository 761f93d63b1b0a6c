"""What the phone's activity recognition took the person to be doing."""

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import ratio
from moodtrace.features.measures import per_day
from moodtrace.features.phone.readings import held_until, in_family
from moodtrace.features.sensor import Columns, Sensor, levels
from moodtrace.localtime import MINUTE, Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import MOTION_KINDS

_WORDS = {
    "still": "still, or only tilting the phone",
    "walking": "walking or on foot",
    "running": "running",
    "cycling": "cycling",
    "vehicle": "in a vehicle",
}
_duration = in_family("ACT-1")
FEATURES = (
    *(
        _duration(f"motion_{kind}_minutes", "minutes", f"Time {as_}.")
        for kind, as_ in _WORDS.items()
    ),
    _duration("motion_active_minutes", "minutes", "Time walking, running or cycling."),
    _duration("motion_active_share", "0 to 1", "That time over all time with a known activity."),
    in_family("ACT-2")(
        "motion_transition_count",
        "count",
        "Changes from one known activity to another, with no gap in sensing between them.",
    ),
)


class Settings(Options):
    """`features.motion`"""

    hold_minutes: float = Field(
        5,
        gt=0,
        le=360,
        description="A row holds until the next, for this long at most. Raise it for phones that "
        "log only changes of activity.",
    )


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    time, kind = events["time"].to_numpy(), levels(events["kind"], MOTION_KINDS)
    until = held_until(time, settings.hold_minutes * MINUTE)
    minutes = {
        name: calendar.duration(time[kind == at], until[kind == at])
        for at, name in enumerate(MOTION_KINDS)
        if name in _WORDS
    }
    minutes["active"] = minutes["walking"] + minutes["running"] + minutes["cycling"]
    known_minutes = minutes["active"] + minutes["still"] + minutes["vehicle"]
    gaps_before = np.cumsum(np.append(False, time[1:] > until[:-1]))
    known = kind != MOTION_KINDS.index("unknown")
    changed = (np.diff(kind[known]) != 0) & (np.diff(gaps_before[known]) == 0)
    columns = {
        **{f"motion_{name}_minutes": values for name, values in minutes.items()},
        "motion_active_share": ratio(minutes["active"], known_minutes),
        "motion_transition_count": per_day(calendar, calendar.day(time[known][1:]), changed),
    }
    return {name: np.where(known_minutes > 0, values, np.nan) for name, values in columns.items()}


SENSOR = Sensor(
    FEATURES, compute, Settings, lookback=lambda settings: settings.hold_minutes * MINUTE
)
