"""An actigraph's activity counts, in epochs of any length."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats
from moodtrace.features.observed.stillness import still_for, unusually_still, without_blips
from moodtrace.features.sensor import ACTIVITY, ByHour, Feature, Sensor, Values
from moodtrace.features.wearable.minutes import Minutes, read_minutes, unusable_rows
from moodtrace.features.wearable.rhythm import RhythmSettings, rhythm_columns, rhythm_features
from moodtrace.features.wearable.wear import (
    LONGEST_REST_MINUTES,
    WornSettings,
    where_worn,
    worn_enough,
    worn_feature,
)
from moodtrace.localtime import MINUTE, Calendar

# A device on a table reads under this share of what its wearer's active minutes do; and one that
# counts in whole numbers, under this many.
_NOISE_SHARE, _NOISE_COUNTS = 0.03, 10
FEATURES = (
    Feature("actigraphy_counts", "counts", "Sum of the activity counts.", filled=True),
    worn_feature("actigraphy"),
    Feature(
        "actigraphy_mean_counts",
        "counts a minute",
        "Mean over the day's minutes.",
        needs="whole_day",
        filled=True,
    ),
    *rhythm_features("actigraphy", "counts"),
)


class Settings(RhythmSettings, WornSettings):
    max_still_minutes: int = Field(
        90, gt=0, description="This long at 0, but for lone blips, is time not worn."
    )


def unusable(rows: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    return unusable_rows(rows, "counts")


def _noise(minutes: Minutes, calendar: Calendar) -> Floats:
    """For each minute, the counts that are no sign of a wearer, by that day and earlier ones."""
    day, value = calendar.whole.day(minutes.time), minutes.value
    by_day = pd.DataFrame({"level": value, "whole": (value % 1 == 0) | ~minutes.exact}).groupby(day)
    level, whole = by_day["level"].quantile(0.95).cummax(), by_day["whole"].all()
    return np.asarray(np.maximum(_NOISE_SHARE * level, _NOISE_COUNTS * whole).loc[day])


def _worn(minutes: Minutes, calendar: Calendar, settings: Settings) -> Bools:
    time, counts, _ = minutes
    if not settings.min_hours:
        return ~still_for(time, counts > 0, settings.max_still_minutes)
    at_zero = still_for(time, without_blips(time, counts, np.inf), settings.max_still_minutes)
    moving = without_blips(time, counts * (counts >= _noise(minutes, calendar)), np.inf)
    longest = max(LONGEST_REST_MINUTES, settings.max_still_minutes)
    return ~(at_zero | still_for(time, moving, longest) | unusually_still(time, moving, calendar))


def compute(rows: pd.DataFrame, calendar: Calendar, settings: Settings) -> Values:
    minutes = read_minutes(rows, "counts", adds_up=True)
    minutes = minutes.take(_worn(minutes, calendar, settings))
    time, by_hour = minutes.time, calendar.count(minutes.time, minutes.value).round(6)
    columns: dict[str, Floats | ByHour] = {
        "counts": ByHour(by_hour),
        "mean_counts": ByHour(by_hour, calendar.count(time)),
        **rhythm_columns(minutes, worn_enough(time, calendar, settings), calendar, settings),
    }
    return {ACTIVITY: by_hour, **where_worn("actigraphy", columns, time, calendar, settings)}


SENSOR = Sensor(
    FEATURES, compute, Settings, unusable, lookback=lambda settings: LONGEST_REST_MINUTES * MINUTE
)
