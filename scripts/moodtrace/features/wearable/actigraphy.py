"""An actigraph's activity counts, in epochs of any length."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats
from moodtrace.features.observed.stillness import still_for, unusually_still, without_blips
from moodtrace.features.sensor import ACTIVITY, ByHour, Feature, Sensor, Values
from moodtrace.features.wearable.minutes import Minutes, read_minutes, unusable_rows
from moodtrace.features.wearable.rhythm import RhythmSettings, rhythm_columns, rhythm_features
from moodtrace.features.wearable.wear import WornSettings, where_worn, worn_enough, worn_feature
from moodtrace.localtime import MINUTE, Calendar

# A device on a table reads under this share of what its wearer's active minutes do; and one that
# counts in whole numbers, under this many.
_NOISE_SHARE, _NOISE_COUNTS = 0.03, 10
_STILLEST_REST_MINUTES, _LONGEST_IN_BED_MINUTES = 4 * 60, 14 * 60
# Someone lies very still if pauses over this length hold a third of the time that they pause for.
_LONG_PAUSE_MINUTES = 40
# A day on a table has movement in fewer minutes.
_MORE_THAN_BUMPS = 60
FEATURES = (
    Feature("actigraphy_counts", "counts", "Sum of the activity counts.", filled=True),
    worn_feature("actigraphy"),
    Feature(
        "actigraphy_mean_counts",
        "counts a minute",
        "Mean over the day's minutes.",
        needs="whole_day",
        filled=True,
    ),
    *rhythm_features("actigraphy", "counts"),
)


class Settings(RhythmSettings, WornSettings):
    max_still_minutes: int = Field(
        90,
        gt=0,
        description="This long at 0 is time not worn; 4 hours for those who lie very still.",
    )


def unusable(rows: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    return unusable_rows(rows, "counts")


def _noise(minutes: Minutes, calendar: Calendar) -> Floats:
    """For each minute, the counts that are no sign of a wearer, by that day and earlier ones."""
    day, value = calendar.whole.day(minutes.time), minutes.value
    by_day = pd.DataFrame({"level": value, "whole": (value % 1 == 0) | ~minutes.exact}).groupby(day)
    level, whole = by_day["level"].quantile(0.95).cummax(), by_day["whole"].all()
    return np.asarray(np.maximum(_NOISE_SHARE * level, _NOISE_COUNTS * whole).loc[day])


def _lies_very_still(minutes: Minutes, calendar: Calendar, longest: int) -> Bools:
    """Whether the person often pauses for long, by night or by day, up to each minute's day."""
    time, moves = minutes.time, minutes.value > 0
    day, hour = calendar.whole.day(time), calendar.minute_of_day(time) // 60
    night = ((hour >= 22) | (hour < 9)).astype(int)
    long = still_for(time, moves, _LONG_PAUSE_MINUTES)
    balance = np.zeros((len(calendar.whole), 2))
    np.add.at(
        balance, (day, night), 2 * (long & ~still_for(time, moves, longest)) - (~moves & ~long)
    )
    bumped = np.bincount(day, moves) < _MORE_THAN_BUMPS
    return np.asarray((balance.cumsum(axis=0) >= 0)[day, night] & ~bumped[day])


def _at_zero(minutes: Minutes, calendar: Calendar, longest: int) -> Bools:
    """The minutes of a stillness, blips included, that reads 0 for too long to hold a wearer."""
    time, counts, _ = minutes
    stirring = without_blips(time, counts, np.inf)
    stillness = np.cumsum(stirring)
    at_start = _lies_very_still(minutes, calendar, longest)[np.searchsorted(stillness, stillness)]
    lifeless = still_for(time, counts > 0, np.maximum(longest, _STILLEST_REST_MINUTES * at_start))
    return ~stirring & np.isin(stillness, stillness[lifeless])


def _worn(minutes: Minutes, calendar: Calendar, settings: Settings) -> Bools:
    time, counts, _ = minutes
    if not settings.min_hours:
        return ~still_for(time, counts > 0, settings.max_still_minutes)
    above_noise = counts * (counts >= _noise(minutes, calendar))
    # Bumps to a table can come close together, but are brief.
    lasting = without_blips(time, above_noise, np.inf, tiny=np.inf)
    return ~(
        _at_zero(minutes, calendar, settings.max_still_minutes)
        | still_for(time, lasting, max(_LONGEST_IN_BED_MINUTES, settings.max_still_minutes))
        | unusually_still(time, without_blips(time, above_noise, np.inf), calendar)
    )


def compute(rows: pd.DataFrame, calendar: Calendar, settings: Settings) -> Values:
    minutes = read_minutes(rows, "counts", adds_up=True)
    minutes = minutes.take(_worn(minutes, calendar, settings))
    time, by_hour = minutes.time, calendar.count(minutes.time, minutes.value).round(6)
    columns: dict[str, Floats | ByHour] = {
        "counts": ByHour(by_hour),
        "mean_counts": ByHour(by_hour, calendar.count(time)),
        **rhythm_columns(minutes, worn_enough(time, calendar, settings), calendar, settings),
    }
    return {ACTIVITY: by_hour, **where_worn("actigraphy", columns, time, calendar, settings)}


SENSOR = Sensor(
    FEATURES,
    compute,
    Settings,
    unusable,
    lookback=lambda settings: _LONGEST_IN_BED_MINUTES * MINUTE,
)
