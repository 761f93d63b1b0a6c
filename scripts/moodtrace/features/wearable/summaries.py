"""Passing on the figures that a device gives for a whole day."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from moodtrace.features.measures import extreme
from moodtrace.features.sensor import Columns
from moodtrace.features.wearable.minutes import numbers
from moodtrace.localtime import Calendar


def as_supplied(
    stream: str, days: pd.DataFrame, calendar: Calendar, names: Iterable[str]
) -> Columns:
    day = calendar.day(days["time"].to_numpy())
    return {
        f"{stream}_{name}": extreme(calendar, day, numbers(days, name), np.fmax) for name in names
    }


def filled(days: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """The columns with any value: devices differ in what they give."""
    return [name for name in names if np.isfinite(numbers(days, name)).any()]
