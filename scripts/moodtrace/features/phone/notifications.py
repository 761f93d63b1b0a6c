"""Notifications, and how soon the person saw and answered them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, ratio
from moodtrace.features.measures import per_day
from moodtrace.features.readings import in_family, mean
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import HOUR, SECOND, Calendar
from moodtrace.options import Options

# A later reaction would change a day that is already settled.
_LONGEST_WAIT = 6 * HOUR
_REACTIONS = ("seen", "clicked", "dismissed")
_feature = in_family("PHO-13")
_count = in_family("PHO-13", zero_when_quiet=True, same_phone=True)
FEATURES = (
    _count(
        "notifications_count", "count", "Notifications that arrive.", label="Notifications received"
    ),
    _count(
        "notifications_clicked_count",
        "count",
        "Notifications that are clicked within 6 hours. It is missing until the log has recorded "
        "such a click.",
        label="Notifications clicked",
    ),
    _feature(
        "notifications_clicked_share",
        "0 to 1",
        "Share of the notifications that are clicked.",
        label="Share of notifications clicked",
    ),
    _feature(
        "notifications_seen_seconds",
        "seconds",
        "Mean time from arrival to being seen.",
        label="Time to see a notification",
    ),
    _feature(
        "notifications_decision_seconds",
        "seconds",
        "Mean time from being seen to being clicked or dismissed.",
        label="Time to decide on a notification",
    ),
    _feature(
        "notifications_response_seconds",
        "seconds",
        "Mean time from arrival to being clicked or dismissed. In all three times, a reaction "
        "after 6 hours is none.",
        label="Time to respond to a notification",
    ),
)


def _wait(events: pd.DataFrame, reaction: str, calendar: Calendar) -> Floats:
    time, then = events["time"].to_numpy(), events[reaction].to_numpy(float)
    in_time = then <= np.minimum(time + _LONGEST_WAIT, calendar.horizon(time))
    return np.where(in_time, (then - time) / SECOND, np.nan)


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    for reaction in _REACTIONS:
        yield f"{reaction} before it arrived", (events[reaction] < events["time"]).to_numpy()


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    time = events["time"].to_numpy()
    day = calendar.day(time)
    seen, clicked, dismissed = (_wait(events, reaction, calendar) for reaction in _REACTIONS)
    answered, was_clicked = np.fmin(clicked, dismissed), ~np.isnan(clicked)
    logs_clicks = calendar.sensed(time[np.logical_or.accumulate(was_clicked)])
    count = per_day(calendar, day)
    clicks = np.where(logs_clicks, per_day(calendar, day, was_clicked), np.nan)
    return {
        "notifications_count": count,
        "notifications_clicked_count": clicks,
        "notifications_clicked_share": ratio(clicks, count),
        "notifications_seen_seconds": mean(calendar, day, seen),
        "notifications_decision_seconds": mean(calendar, day, np.maximum(answered - seen, 0)),
        "notifications_response_seconds": mean(calendar, day, answered),
    }


SENSOR = Sensor(FEATURES, compute, unusable=unusable)
