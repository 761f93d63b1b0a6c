"""Any sensor's features for a segment of each day, and for each hour."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from moodtrace.arrays import Ints
from moodtrace.config.time import CONDITIONS, Segment, minutes_of
from moodtrace.features.periods import INSIDE, Spells, day_part, hours
from moodtrace.features.sensor import HOURS_SEEN, Columns
from moodtrace.localtime import DAY, MINUTE, Calendar, Clock, Periods, as_dates

SEGMENT = "segment"
"""The column that names a row's segment: empty for the whole day, or HOURLY."""
HOURLY = ":hourly"
HOUR_OF_DAY = "hour"

Compute = Callable[[Calendar], Columns]


def _table(periods: Periods, time: Ints, compute: Compute, names: Sequence[str]) -> pd.DataFrame:
    """HOURS_SEEN is 1 where the stream was sensed. Elsewhere its features are missing."""
    sensed, computed = periods.sensed(time), compute(periods)
    return pd.DataFrame(
        {"date": as_dates(periods.days), HOURS_SEEN: sensed.astype(np.int64)}
        | {name: np.where(sensed, computed[name], np.nan) for name in names if name in computed}
    )


def by_hour(time: Ints, clock: Clock, compute: Compute, names: Sequence[str]) -> pd.DataFrame:
    """The hours that the clock showed on the days with rows."""
    periods = hours(Calendar(clock, time))
    table = _table(periods, time, compute, names)
    table[HOUR_OF_DAY] = np.arange(len(periods)) % 24
    return table[(table[HOURS_SEEN] > 0) & (periods.length_in_days() > 0)]


def by_segment(
    time: Ints, clock: Clock, compute: Compute, segment: Segment, spells: Spells | None
) -> pd.DataFrame:
    """Without a condition, the days that were sensed; with one, the days on which it is known."""
    part = minutes_of(segment.hours or "0-24")
    if not (segment.when and spells):
        table = _table(day_part(Calendar(clock, time), *part), time, compute, segment.features)
        return table[INSIDE].query(f"{HOURS_SEEN} > 0")
    calendar = Calendar(clock, np.concatenate([time, spells.start]))
    whole_part = day_part(calendar, *part)
    known = whole_part.duration(spells.start, spells.end)
    least = np.round(segment.min_sensed_share * whole_part.length_in_days() * DAY / MINUTE, 6)
    enough = whole_part.sensed(spells.start) & (known > 0) & (known.round(6) >= least)
    periods = day_part(calendar, *part, spells.spans(CONDITIONS[segment.when][1]))
    return _table(periods, time, compute, segment.features)[INSIDE][enough[INSIDE]]
