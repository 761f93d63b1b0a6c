"""Ambient light."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from moodtrace.arrays import Bools, Ints
from moodtrace.features.holding import POLLED, read_until
from moodtrace.features.measures import per_day
from moodtrace.features.readings import (
    SURVEY,
    hourly_mean,
    in_family,
    spell_starts,
    spread,
    spread_features,
)
from moodtrace.features.sensor import OBSERVED, ByHour, Sensor, Values
from moodtrace.localtime import HOUR, Calendar
from moodtrace.options import Options

_SAME_NIGHT = 12 * HOUR
DARK_LUX = 10
_BANDS = {
    "dark": ("the dark", "under `dark_lux`"),
    "medium": ("medium light", "from `dark_lux` to under `bright_lux`"),
    "bright": ("bright light", "at `bright_lux` or more"),
}
# A lamp's brief light, or a nap, falls between readings that are further apart.
_FOR_BRIEF_MINUTES = 20
_feature = in_family("CON-1", needs="whole_day", filled=True)
_MEAN, _MEDIAN, _SD, *_EXTREMES = spread_features(
    "light_{}_lux",
    "light level",
    "lux",
    "the readings",
    SURVEY,
    "CON-1",
    needs="whole_day",
    spot=True,
)
FEATURES = (
    _feature(
        "light_count",
        "count",
        "Number of light readings.",
        filled=False,
        coverage=True,
        label="Light readings",
    ),
    replace(_MEAN, filled=True),
    _MEDIAN,
    _SD,
    *(replace(each, read_every=_FOR_BRIEF_MINUTES) for each in _EXTREMES),
    *(
        _feature(
            f"light_{band}_minutes",
            "minutes",
            f"Time {words}. A reading holds until the next.",
            label=f"Time in {label}",
        )
        for band, (label, words) in _BANDS.items()
    ),
    _feature(
        "light_dark_count",
        "count",
        "Number of dark periods that start on the day.",
        read_every=_FOR_BRIEF_MINUTES,
        label="Dark spells",
    ),
)


class Settings(Options):
    """`features.light`"""

    dark_lux: float = Field(DARK_LUX, gt=0, description="Less light than this is dark.")
    bright_lux: float = Field(1000, gt=0, description="This much light or more is bright.")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.dark_lux > self.bright_lux:
            raise ValueError("dark_lux must not be above bright_lux")
        return self


def unusable(events: pd.DataFrame, settings: Options) -> Iterator[tuple[str, Bools]]:
    yield "negative illuminance", events["lux"].to_numpy() < 0


def holds_until(time: Ints) -> Ints:
    """When each reading stops holding."""
    return read_until(time, *POLLED)


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Values:
    time, lux = events["time"].to_numpy(), events["lux"].to_numpy(float)
    day, until = calendar.day(time), holds_until(time)
    band = np.digitize(lux, [settings.dark_lux, settings.bright_lux])
    darkens = spell_starts(time, until, band) & (band == 0)
    # A spell that is found again after a gap most likely went on through it.
    darkens[1:] &= (band[:-1] != 0) | (time[1:] - until[:-1] > _SAME_NIGHT)
    return {
        "light_count": per_day(calendar, day),
        **spread("light_{}_lux", calendar, day, lux),
        "light_mean_lux": hourly_mean(calendar, time, lux),
        **{
            f"light_{name}_minutes": ByHour(calendar.minutes(time[band == at], until[band == at]))
            for at, name in enumerate(_BANDS)
        },
        "light_dark_count": ByHour(calendar.count(time[darkens])),
        OBSERVED: calendar.minutes(time, until),
    }


SENSOR = Sensor(FEATURES, compute, Settings, unusable, lookback=lambda settings: POLLED[1])
