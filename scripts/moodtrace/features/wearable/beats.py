"""Heart rate and its variability, from the intervals between beats."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints, ratio
from moodtrace.features.measures import per_day
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import MINUTE, Calendar
from moodtrace.options import Options

JACOBSON_2020 = "Jacobson and Chung 2020"
SHORTEST_MS, LONGEST_MS = 270, 2000
_NEIGHBOURHOOD = "12s"
# How far the time between two rows may be from the interval, if no beat lies between them.
_SLACK_MS = 50


class Settings(Options):
    max_deviation: float = Field(
        0.3,
        gt=0,
        description="An interval further than this share from the median of those within 6 "
        "seconds is taken for a missed or a false beat.",
    )
    min_beats: int = Field(
        10, ge=1, description="Intervals needed for a heart rate, and differences for an RMSSD."
    )


def heart_features(stream: str) -> tuple[Feature, ...]:
    return (
        Feature(
            f"{stream}_heart_rate_bpm",
            "beats a minute",
            "A minute over the mean interval between beats.",
            JACOBSON_2020,
        ),
        Feature(
            f"{stream}_rmssd_ms",
            "ms",
            "Root mean square of the differences between intervals that follow each other.",
            JACOBSON_2020,
        ),
    )


def implausible(time: Ints, interval: Floats, settings: Settings) -> Iterator[tuple[str, Bools]]:
    possible = (interval >= SHORTEST_MS) & (interval <= LONGEST_MS)
    yield f"interval outside {SHORTEST_MS} to {LONGEST_MS} ms", ~possible
    around = pd.Series(np.where(possible, interval, np.nan), time.astype("datetime64[ms]"))
    usual = around.rolling(_NEIGHBOURHOOD, center=True).median().to_numpy()
    yield "missed or false beat", np.abs(interval - usual) > settings.max_deviation * usual


def heart_columns(
    stream: str, time: Ints, interval: Floats, calendar: Calendar, settings: Settings
) -> Columns:
    day, apart = calendar.day(time), np.diff(time)
    # Devices stamp an interval with the beat that ends it or with the one that starts it.
    follows = np.minimum(np.abs(apart - interval[1:]), np.abs(apart - interval[:-1])) <= _SLACK_MS
    follows &= day[1:] == day[:-1]

    def mean(where: Ints, values: Floats) -> Floats:
        count = per_day(calendar, where)
        return ratio(per_day(calendar, where, values), count * (count >= settings.min_beats))

    return {
        f"{stream}_heart_rate_bpm": MINUTE / mean(day, interval),
        f"{stream}_rmssd_ms": np.sqrt(mean(day[1:][follows], np.diff(interval)[follows] ** 2)),
    }


def unusable(beats: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    return implausible(beats["time"].to_numpy(), beats["interval_ms"].to_numpy(float), settings)


def compute(beats: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    time, interval = beats["time"].to_numpy(), beats["interval_ms"].to_numpy(float)
    return heart_columns("beats", time, interval, calendar, settings)


SENSOR = Sensor(heart_features("beats"), compute, Settings, unusable)
