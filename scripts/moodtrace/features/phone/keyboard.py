"""Typing. The reader keeps the lengths of texts, and never the texts."""

import numpy as np
import pandas as pd

from moodtrace.arrays import run_starts
from moodtrace.features.measures import per_day
from moodtrace.features.readings import in_family, mean, median, tally
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import SECOND, Calendar
from moodtrace.options import Options

_PAUSE = 5 * SECOND
_feature = in_family("PHO-10")
_count = in_family("PHO-10", zero_when_quiet=True, same_phone=True)
FEATURES = (
    _count(
        "keyboard_key_count", "count", "Changes to a text, about one a key.", label="Key presses"
    ),
    _count(
        "keyboard_session_count",
        "count",
        "Typing sessions that start. A pause of 5 seconds or another app ends one.",
        label="Typing sessions",
    ),
    _feature(
        "keyboard_session_mean_seconds",
        "seconds",
        "Mean time from first to last key.",
        label="Mean typing session",
    ),
    _feature(
        "keyboard_delay_mean_ms",
        "ms",
        "Mean time between keys within sessions.",
        label="Mean time between keys",
    ),
    _feature(
        "keyboard_delay_median_ms",
        "ms",
        "Median time between keys within sessions.",
        label="Median time between keys",
    ),
    _count(
        "keyboard_backspace_count",
        "count",
        "Changes that remove one character.",
        label="Backspaces",
    ),
    _count(
        "keyboard_completion_count",
        "count",
        "Changes that add several characters: autocorrection, a suggestion, a swipe or a paste.",
        label="Text completions",
    ),
)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    time = events["time"].to_numpy()
    day, delay = calendar.day(time), np.diff(time, prepend=time[0]).astype(float)
    first = run_starts(pd.factorize(events["app"])[0], events["device"].to_numpy())
    first |= delay >= _PAUSE
    seconds = (time[np.roll(first, -1)] - time[first]) / SECOND
    change = events["change"].fillna(events["after"] - events["before"]).to_numpy()
    known = np.where(np.isnan(change), np.nan, 1)
    return {
        "keyboard_key_count": per_day(calendar, day),
        "keyboard_session_count": per_day(calendar, day[first]),
        "keyboard_session_mean_seconds": mean(calendar, day[first], seconds),
        "keyboard_delay_mean_ms": mean(calendar, day[~first], delay[~first]),
        "keyboard_delay_median_ms": median(calendar, day[~first], delay[~first]),
        "keyboard_backspace_count": tally(calendar, time, known * (change == -1)),
        "keyboard_completion_count": tally(calendar, time, known * (change > 1)),
    }


SENSOR = Sensor(FEATURES, compute, in_use=lambda events: events["time"].to_numpy())
