"""Apps in the foreground."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools
from moodtrace.features.measures import (
    ASARE_2021,
    day_part_sd,
    entropy,
    extreme,
    regularity,
    rescaled,
    totals_by_kind,
)
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import Calendar
from moodtrace.options import OneOrMore, Options

FEATURES = (
    Feature(
        "apps_count",
        "count",
        "Times that an app came to, or was seen in, the foreground.",
        ASARE_2021,
    ),
    Feature("apps_distinct_count", "count", "Different apps.", ASARE_2021),
    Feature(
        "apps_count_sd",
        "count",
        "SD of apps_count over the four six-hour parts of the day.",
        ASARE_2021,
        "pooled_sd",
        whole_days=True,
    ),
    Feature("apps_entropy", "nats", "Entropy of the apps' shares of apps_count.", ASARE_2021),
    Feature(
        "apps_normalized_entropy",
        "0 to 1",
        "apps_entropy over ln of the apps used; 0 for one.",
        ASARE_2021,
    ),
    Feature(
        "apps_regularity",
        "-0.25 to 0.25",
        "Likeness of the hourly number of different apps to that on the six days before.",
        ASARE_2021,
        whole_days=True,
    ),
    Feature(
        "apps_first_use_minute",
        "minute of day",
        "Time of the first row.",
        ASARE_2021,
        whole_days=True,
    ),
    Feature(
        "apps_last_use_minute",
        "minute of day",
        "Time of the last row.",
        ASARE_2021,
        whole_days=True,
    ),
)


class Settings(Options):
    ignore: OneOrMore[str] = Field([], description="Packages to leave out, such as the launcher.")


def unusable(events: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    if settings.ignore:
        yield "app is ignored", events["app"].isin(settings.ignore).to_numpy()


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    time, app = events["time"].to_numpy(), pd.factorize(events["app"].to_numpy(object))[0]
    slot, minute = calendar.slot(time), calendar.minute_of_day(time)
    day, by_hour = slot // 24, calendar.count(time)
    distinct, nats, normalized = entropy(calendar, *totals_by_kind(day, app))
    hourly = np.bincount(totals_by_kind(slot, app)[0], minlength=by_hour.size).reshape(-1, 24)
    return {
        "apps_count": by_hour.sum(axis=1),
        "apps_distinct_count": distinct,
        "apps_count_sd": day_part_sd(by_hour),
        "apps_entropy": nats,
        "apps_normalized_entropy": normalized,
        "apps_regularity": regularity(rescaled(hourly.astype(float), hourly > 0), distinct > 0),
        "apps_first_use_minute": extreme(calendar, day, minute, np.fmin),
        "apps_last_use_minute": extreme(calendar, day, minute, np.fmax),
    }


SENSOR = Sensor(FEATURES, compute, Settings, unusable)
