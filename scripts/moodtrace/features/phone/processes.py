"""Polls of the running tasks or processes. The rows that share a time are one poll."""

import numpy as np
import pandas as pd

from moodtrace.arrays import run_starts
from moodtrace.features.holding import POLLED, read_until
from moodtrace.features.readings import distinct, hourly_mean, in_family
from moodtrace.features.sensor import OBSERVED, ByHour, Sensor, Values
from moodtrace.localtime import HOUR, MINUTE, Calendar
from moodtrace.options import Options

_LONGEST_GAP = HOUR
_feature = in_family("PHO-12")
FEATURES = (
    _feature(
        "processes_mean_count",
        "count",
        "Mean number of processes that were running at each check.",
        needs="whole_day",
        filled=True,
        spot=True,
        label="Mean processes running",
    ),
    _feature(
        "processes_distinct_count",
        "count",
        "Number of different processes that were seen running.",
        spot=True,
        label="Different processes running",
    ),
    _feature(
        "processes_change_count",
        "count",
        "Number of checks at which the running processes had changed since a check within the "
        "last hour.",
        filled=True,
        label="Changes in running processes",
    ),
    _feature(
        "processes_change_interval_minutes",
        "minutes",
        "Mean time between changes in the running processes.",
        needs="whole_day",
        filled=True,
        spot=True,
        label="Time between process changes",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    time, (process, names) = events["time"].to_numpy(), pd.factorize(events["process"])
    day, polls = calendar.day(time), np.flatnonzero(run_starts(time))
    # A poll lists each name once, so equal sums of hashes mean equal lists.
    listed = np.add.reduceat(pd.util.hash_array(names.to_numpy(object))[process], polls)
    since = np.diff(time[polls])
    follows = since <= _LONGEST_GAP
    later, counts = time[polls][1:][follows], np.diff(polls, append=len(time)).astype(float)
    changes = calendar.count(later, (listed[1:] != listed[:-1])[follows])
    return {
        "processes_mean_count": hourly_mean(calendar, time[polls], counts),
        "processes_distinct_count": distinct(calendar, day, process),
        "processes_change_count": ByHour(
            np.where(calendar.sensed(later)[:, None], changes, np.nan)
        ),
        "processes_change_interval_minutes": ByHour(
            calendar.count(later, since[follows]) / MINUTE, changes
        ),
        OBSERVED: calendar.minutes(time[polls], read_until(time[polls], *POLLED)),
    }


SENSOR = Sensor(FEATURES, compute, lookback=lambda settings: _LONGEST_GAP)
