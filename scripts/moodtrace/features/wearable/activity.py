"""The day's physical activity as a ring or watch summed it up."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools
from moodtrace.features.measures import ASARE_2022, extreme
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import Options

FEATURES = (
    Feature(
        "activity_steps", "count", "Steps; Oura's day starts at 04:00.", ASARE_2022, whole_days=True
    ),
    Feature("activity_met", "MET", "Mean metabolic equivalent.", ASARE_2022, whole_days=True),
)


def unusable(days: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    yield "no steps, so not worn", (days["steps"] <= 0).to_numpy()


def compute(days: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    day = calendar.day(days["time"].to_numpy())
    return {
        f"activity_{name}": extreme(calendar, day, days[name].to_numpy(), np.fmax)
        for name in ("steps", "met")
    }


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
