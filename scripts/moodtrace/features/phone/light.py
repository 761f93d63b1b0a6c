"""Ambient light."""

from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from moodtrace.arrays import Bools
from moodtrace.features.measures import per_day
from moodtrace.features.phone.readings import (
    SURVEY,
    held_until,
    in_family,
    spell_starts,
    spread,
    spread_features,
)
from moodtrace.features.sensor import Columns, Sensor
from moodtrace.localtime import MINUTE, Calendar
from moodtrace.options import Options

HOLDS = 30 * MINUTE
DARK_LUX = 10
_BANDS = {
    "dark": "under `dark_lux`",
    "medium": "from `dark_lux` to under `bright_lux`",
    "bright": "at `bright_lux` or more",
}
_feature = in_family("CON-1")
FEATURES = (
    _feature("light_count", "count", "Readings."),
    *spread_features("light_{}_lux", "lux", "the readings", SURVEY, "CON-1"),
    *(
        _feature(
            f"light_{band}_minutes",
            "minutes",
            f"Time {words}. A reading holds until the next, for 30 minutes at most.",
        )
        for band, words in _BANDS.items()
    ),
    _feature("light_dark_count", "count", "Dark spells that start."),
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


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Columns:
    time, lux = events["time"].to_numpy(), events["lux"].to_numpy(float)
    day, until = calendar.day(time), held_until(time, HOLDS)
    band = np.digitize(lux, [settings.dark_lux, settings.bright_lux])
    by_time = {
        f"light_{name}_minutes": calendar.duration(time[band == at], until[band == at])
        for at, name in enumerate(_BANDS)
    }
    darkens = spell_starts(time, until, band) & (band == 0)
    by_time["light_dark_count"] = per_day(calendar, day, darkens)
    sensed = calendar.duration(time, until) > 0
    return {
        "light_count": per_day(calendar, day),
        **spread("light_{}_lux", calendar, day, lux),
        **{name: np.where(sensed, values, np.nan) for name, values in by_time.items()},
    }


SENSOR = Sensor(FEATURES, compute, Settings, unusable)
