"""Measures of a sensor that logs a value now and then."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints, ratio, run_starts
from moodtrace.features.measures import per_day, summary, totals_by_kind
from moodtrace.features.sensor import ByHour, Columns, Feature
from moodtrace.localtime import Calendar

SURVEY = "Fukazawa et al. 2020"
STATISTICS = {"mean": "Mean", "median": "Median", "sd": "SD", "min": "Minimum", "max": "Maximum"}
_LABELS = STATISTICS | {"sd": "SD of"}


def in_family(code: str, **more: Any) -> Callable[..., Feature]:
    """Declares features of one family of the survey's catalogue."""
    return partial(Feature, source=SURVEY, family=code, **more)


def spread_features(
    name: str, label: str, unit: str, of_what: str, source: str, family: str, **more: Any
) -> list[Feature]:
    """The declarations of a `spread`. `name` has {} where the statistic goes."""
    return [
        Feature(
            name.format(statistic),
            unit,
            f"{word} of {of_what}.",
            source,
            "pooled_sd" if statistic == "sd" else "mean",
            family=family,
            label=f"{_LABELS[statistic]} {label}",
            **more,
        )
        for statistic, word in STATISTICS.items()
    ]


def median(calendar: Calendar, day: Ints, values: Array) -> Floats:
    return np.array(pd.Series(values).groupby(day).median().reindex(range(len(calendar))), float)


def spread(name: str, calendar: Calendar, day: Ints, values: Floats) -> Columns:
    found = summary(calendar, day, values) | {"median": median(calendar, day, values)}
    return {name.format(statistic): column for statistic, column in found.items()}


def mean(calendar: Calendar, day: Ints, values: Array) -> Floats:
    """The mean of the values that are known."""
    known = ~np.isnan(values)
    return ratio(per_day(calendar, day[known], values[known]), per_day(calendar, day[known]))


def hourly_mean(calendar: Calendar, time: Ints, values: Array) -> ByHour:
    """The mean of the values that are known."""
    known = ~np.isnan(values)
    return ByHour(calendar.count(time[known], values[known]), calendar.count(time[known]))


def tally(calendar: Calendar, time: Ints, amounts: Array) -> Floats:
    """The sum over events: 0 in a quiet hour, but missing on a day when no amount is known."""
    time, amounts = time[~np.isnan(amounts)], amounts[~np.isnan(amounts)]
    return np.where(calendar.sensed(time), per_day(calendar, calendar.day(time), amounts), np.nan)


def distinct(calendar: Calendar, day: Ints, kind: Ints) -> Floats:
    return per_day(calendar, totals_by_kind(day, kind)[0])


def held_until(time: Ints, longest: float) -> Ints:
    """When each reading stops holding: at the next, or after `longest` ms."""
    until: Ints = time + np.minimum(np.diff(time, append=time[-1:] + int(longest)), int(longest))
    return until


def spell_starts(time: Ints, until: Ints, state: Array) -> Bools:
    """True where the state changes, or is read again after a gap."""
    starts = run_starts(state)
    starts[1:] |= time[1:] > until[:-1]
    return starts
