"""Polls of the running tasks or processes. The rows that share a time are one poll."""

import numpy as np
import pandas as pd

from moodtrace.arrays import ratio, run_starts
from moodtrace.features.measures import per_day
from moodtrace.features.phone.readings import distinct, in_family, mean
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import HOUR, MINUTE, Calendar
from moodtrace.options import Options

_LONGEST_GAP = HOUR
_feature = in_family("PHO-12")
FEATURES = (
    _feature("processes_mean_count", "count", "Mean number running in a poll."),
    _feature("processes_distinct_count", "count", "Different ones seen running."),
    _feature(
        "processes_change_count",
        "count",
        "Polls that list other ones than the poll before, if that was within an hour.",
    ),
    _feature(
        "processes_change_interval_minutes",
        "minutes",
        "The time between such successive polls over the number of changes.",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    time, (process, names) = events["time"].to_numpy(), pd.factorize(events["process"])
    day, polls = calendar.day(time), np.flatnonzero(run_starts(time))
    # A poll lists each name once, so equal sums of hashes mean equal lists.
    listed = np.add.reduceat(pd.util.hash_array(names.to_numpy(object))[process], polls)
    since = np.diff(time[polls])
    follows = since <= _LONGEST_GAP
    later = day[polls][1:][follows]
    changes = per_day(calendar, later, (listed[1:] != listed[:-1])[follows])
    return {
        "processes_mean_count": mean(calendar, day[polls], np.diff(polls, append=len(time))),
        "processes_distinct_count": distinct(calendar, day, process),
        "processes_change_count": np.where(per_day(calendar, later) > 0, changes, np.nan),
        "processes_change_interval_minutes": ratio(
            per_day(calendar, later, since[follows]) / MINUTE, changes
        ),
    }


SENSOR = Sensor(FEATURES, compute, lookback=lambda settings: _LONGEST_GAP)
