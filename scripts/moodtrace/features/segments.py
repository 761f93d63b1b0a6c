"""Any sensor's features for a segment of each day, and for each hour."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from moodtrace.arrays import Ints
from moodtrace.config.time import CONDITIONS, Segment, minutes_of
from moodtrace.features.feature import OBSERVED, ByHour, Values
from moodtrace.features.measured import Part
from moodtrace.features.periods import INSIDE, Spells, day_part, hours
from moodtrace.localtime import DAY, MINUTE, Calendar, Clock

Compute = Callable[[Calendar], Values]


def _changed(computed: Values, names: Sequence[str], change: Callable[[Any], Any]) -> Values:
    def of(values: Any) -> Any:
        return values.changed(change) if isinstance(values, ByHour) else change(values)

    return {name: of(computed[name]) for name in names if name in computed}


def by_hour(time: Ints, clock: Clock, compute: Compute, names: Sequence[str]) -> Values:
    """Days x 24 values."""
    computed = compute(hours(Calendar(clock, time)))
    return _changed(
        computed, names, lambda values: values.reshape(len(values) // 24, 24, -1).sum(axis=2)
    )


def by_segment(
    time: Ints, clock: Clock, compute: Compute, segment: Segment, spells: Spells | None
) -> Part:
    part, within = minutes_of(segment.hours or "0-24"), None
    calendar = Calendar(clock, np.concatenate([time, spells.start]) if spells else time)
    periods = day_part(calendar, *part)
    enough = np.ones(len(periods), dtype=bool)
    if segment.when and spells:
        known = periods.duration(spells.start, spells.end)
        least = np.round(segment.min_sensed_share * periods.length_in_days() * DAY / MINUTE, 6)
        enough = periods.sensed(spells.start) & (known > 0) & (known.round(6) >= least)
        within = spells.spans(CONDITIONS[segment.when][1])
        periods = day_part(calendar, *part, within)
    values = _changed(compute(periods), [*segment.features, OBSERVED], lambda each: each[INSIDE])
    return Part(calendar.days, values, part, within, enough[INSIDE], periods.sensed(time)[INSIDE])
