"""Bouts: unbroken minutes of one kind."""

import numpy as np

from moodtrace.arrays import Ints, ratio
from moodtrace.features.measures import extreme, per_day
from moodtrace.features.sensor import Columns, Feature
from moodtrace.features.wearable.minutes import stretch_starts
from moodtrace.localtime import Calendar


def bout_features(stem: str, minutes: str) -> list[Feature]:
    return [
        Feature(f"{stem}_minutes", "minutes", f"Worn minutes {minutes}."),
        Feature(f"{stem}_bout_count", "count", "Unbroken runs of those minutes that begin."),
        Feature(f"{stem}_bout_mean_minutes", "minutes", "Mean length of a run within the day."),
        Feature(f"{stem}_bout_max_minutes", "minutes", "Greatest length of a run within the day."),
    ]


def bout_columns(kind: str, time: Ints, calendar: Calendar) -> Columns:
    day = calendar.day(time)
    # A night's rest ends too late for its whole length to count on the day that it begins.
    piece = stretch_starts(time, day)
    length = np.diff(np.flatnonzero(piece), append=len(time))
    total = per_day(calendar, day)
    return {
        f"{kind}_minutes": total,
        f"{kind}_bout_count": per_day(calendar, day[stretch_starts(time)]),
        f"{kind}_bout_mean_minutes": ratio(total, per_day(calendar, day[piece])),
        f"{kind}_bout_max_minutes": extreme(calendar, day[piece], length, np.fmax),
    }
