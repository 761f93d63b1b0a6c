"""Conversations that the microphone detected near the phone."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, merge_spans
from moodtrace.features.measures import per_day
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import HOUR, Calendar
from moodtrace.options import Options

LONGEST = 6 * HOUR
_SOURCE = "Wang et al. 2014"
FEATURES = (
    Feature("conversation_count", "count", "Conversations that start on the day.", _SOURCE),
    Feature(
        "conversation_minutes",
        "minutes",
        "Time in conversation, split at midnight; one of over 6 hours counts with no minutes.",
        _SOURCE,
    ),
)


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    time, start, end = (events[name].to_numpy() for name in ("time", "start", "end"))
    yield "ends before it starts", end < start
    yield "starts over 6 hours from the time of its row", np.abs(start - time) > LONGEST


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    spells = events[events["start"].notna()]
    start, end = spells["start"].to_numpy(), spells["end"].to_numpy()
    end = np.where(end - start <= LONGEST, end, start)
    start, end = merge_spans(start.astype(np.int64), end.astype(np.int64))
    return {
        "conversation_count": per_day(calendar, calendar.day(start)),
        "conversation_minutes": calendar.minutes(start, end).sum(axis=1),
    }


SENSOR = Sensor(FEATURES, compute, unusable=unusable, lookback=lambda settings: LONGEST)
