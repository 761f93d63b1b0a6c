"""An actigraph's activity counts, in epochs of any length."""

from collections.abc import Iterator

import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools
from moodtrace.features.measures import per_day, summary
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.features.wearable.minutes import read_minutes, unusable_rows
from moodtrace.features.wearable.rhythm import RhythmSettings, rhythm_columns, rhythm_features
from moodtrace.features.wearable.wear import (
    WornSettings,
    lookback,
    pulse_times,
    where_worn,
    worn,
    worn_feature,
)
from moodtrace.localtime import Calendar

FEATURES = (
    Feature("actigraphy_counts", "counts", "Sum of the activity counts."),
    worn_feature("actigraphy"),
    Feature("actigraphy_mean_counts", "counts a minute", "Mean over the worn minutes."),
    *rhythm_features("actigraphy", "counts"),
)


class Settings(RhythmSettings, WornSettings):
    max_still_minutes: int = Field(90, gt=0, description="This long at 0 is time not worn.")


def unusable(rows: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    return unusable_rows(rows, "counts")


def compute(rows: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    minutes = read_minutes(rows, "counts", calendar, adds_up=True)
    # A watch's pulse says nothing of whether the actigraph was on.
    minutes = minutes.take(
        worn(
            minutes.time, minutes.value > 0, pulse_times(None), calendar, settings.max_still_minutes
        )
    )
    day = calendar.day(minutes.time)
    columns = {
        "counts": per_day(calendar, day, minutes.value),
        "mean_counts": summary(calendar, day, minutes.value)["mean"],
        **rhythm_columns(minutes, calendar, settings),
    }
    return where_worn("actigraphy", columns, minutes.time, calendar, settings)


SENSOR = Sensor(FEATURES, compute, Settings, unusable, lookback=lookback)
