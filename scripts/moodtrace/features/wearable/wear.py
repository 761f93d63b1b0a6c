"""When a device was worn. Most write zeros, or a resting value, while they lie on a table."""

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.measures import per_day
from moodtrace.features.sensor import Columns, Feature
from moodtrace.features.wearable.minutes import LOOK_AHEAD, stretch_starts
from moodtrace.localtime import DAY, MINUTE, Calendar
from moodtrace.options import Options

LOWEST_BPM, HIGHEST_BPM = 25, 240
_NEAR_A_PULSE = 5 * MINUTE


class WornSettings(Options):
    min_hours: float = Field(
        10, ge=0, le=24, description="Hours worn that a day needs; a part of a day, that share."
    )


class WatchSettings(WornSettings):
    max_still_minutes: int = Field(
        720,
        gt=0,
        description="With no heart rate to tell, this long without movement is time not worn.",
    )


def possible_bpm(readings: pd.DataFrame) -> Bools:
    return np.asarray(readings["bpm"].between(LOWEST_BPM, HIGHEST_BPM))


def pulse_times(heart_rate: pd.DataFrame | None) -> Ints:
    if heart_rate is None:
        return np.empty(0, np.int64)
    return np.asarray(heart_rate["time"][possible_bpm(heart_rate)])


def any_within(instants: Ints, start: Ints, end: Ints) -> Bools:
    return np.searchsorted(instants, end, side="right") > np.searchsorted(instants, start)


def near_a_pulse(time: Ints, pulses: Ints) -> Bools:
    return any_within(pulses, time - _NEAR_A_PULSE, time + _NEAR_A_PULSE)


def _still_minutes(time: Ints, moving: Bools, calendar: Calendar) -> Floats:
    """The length of each minute's stretch, as far as it is known when the day becomes final."""
    first = stretch_starts(time, moving)
    stretch = np.cumsum(first) - 1
    start, end = time[first][stretch], time[np.roll(first, -1)][stretch] + MINUTE
    known_until = time + DAY - MINUTE * calendar.minute_of_day(time) + LOOK_AHEAD
    return np.asarray((np.minimum(end, known_until) - start) / MINUTE)


def worn(time: Ints, moving: Bools, pulses: Ints, calendar: Calendar, longest: int) -> Bools:
    measures_pulse = any_within(pulses, time - longest * MINUTE, time)
    at_rest = ~measures_pulse & (_still_minutes(time, moving, calendar) < longest)
    return moving | near_a_pulse(time, pulses) | at_rest


def lookback(settings: WatchSettings) -> float:
    return settings.max_still_minutes * MINUTE


def worn_feature(stream: str) -> Feature:
    return Feature(f"{stream}_worn_minutes", "minutes", "Time for which the device was worn.")


def where_worn(
    stream: str, columns: Columns, time: Ints, calendar: Calendar, settings: WornSettings
) -> Columns:
    """The columns under the stream's name, missing on days with too few of these worn minutes."""
    minutes = per_day(calendar, calendar.day(time))
    enough = (minutes > 0) & (minutes >= 60 * settings.min_hours * calendar.length_in_days())
    return {f"{stream}_worn_minutes": minutes} | {
        f"{stream}_{name}": np.where(enough, values, np.nan) for name, values in columns.items()
    }
