"""Steps that a study's app counts while it runs, and so only while the phone is watching."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.readings import in_family
from moodtrace.features.sensor import ByHour, Sensor, Values
from moodtrace.localtime import Calendar
from moodtrace.options import Options

# A row may hold the steps of a long walk during which the app slept, but hardly this many.
_MOST_IN_A_ROW = 20_000
FEATURES = (
    in_family("ACT-6", filled=True, zero_when_quiet=True, same_phone=True)(
        "phone_steps_count",
        "count",
        "Steps taken while the phone was carried.",
        label="Steps counted by the phone",
    ),
)


def unusable(rows: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    yield "impossible number of steps", np.asarray(~rows["steps"].between(0, _MOST_IN_A_ROW))


def compute(rows: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    time, steps, phone = (rows[name].to_numpy() for name in ("time", "steps", "device"))
    # Two phones in one pocket count the same walk.
    by_phone = [
        calendar.count(time[phone == each], steps[phone == each]) for each in np.unique(phone)
    ]
    return {"phone_steps_count": ByHour(np.max(by_phone, axis=0))}


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
