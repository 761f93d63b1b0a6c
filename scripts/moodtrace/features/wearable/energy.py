"""Calories, metabolic equivalents and Fitbit's four intensities, by the minute."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.measures import per_day
from moodtrace.features.readings import hourly_mean
from moodtrace.features.sensor import ACTIVITY, ByHour, Feature, Sensor, Values
from moodtrace.features.wearable.bouts import bout_columns, bout_features
from moodtrace.features.wearable.minutes import numbers, unusable_rows
from moodtrace.features.wearable.movement import (
    ENERGY_MEASURES,
    energy_minutes,
    on_minutes,
    phone_spans,
    step_minutes,
)
from moodtrace.features.wearable.wear import (
    Pulse,
    WatchSettings,
    lookback,
    only_on,
    watch_worn,
    where_worn,
    with_sure_rest,
    worn_feature,
)
from moodtrace.localtime import Calendar

_INTENSITIES = {"light": 1, "moderate": 2, "vigorous": 3}
_HIGH_MET = 3
_all_day = partial(Feature, needs="whole_day", filled=True)
FEATURES = (
    _all_day("energy_kcal", "kcal", "Energy spent, at rest too.", label="Energy expenditure"),
    worn_feature("energy"),
    _all_day(
        "energy_mean_kcal",
        "kcal a minute",
        "Mean over the day's minutes.",
        label="Rate of energy expenditure",
    ),
    _all_day(
        "energy_mean_met",
        "MET",
        "Mean metabolic equivalent of the day's minutes.",
        label="Mean metabolic equivalent",
    ),
    Feature(
        "energy_high_met_minutes",
        "minutes",
        f"Minutes at {_HIGH_MET} MET or more.",
        filled=True,
        label=f"Time at {_HIGH_MET} MET or more",
    ),
    *bout_features(
        "energy_sedentary",
        "sedentary",
        "at intensity 0, sleep included",
        "whole_day",
        needs_pulse=True,
    ),
    *(
        Feature(
            f"energy_{name}_minutes",
            "minutes",
            f"Minutes at intensity {level}.",
            filled=True,
            label=f"{name.title()} activity",
        )
        for name, level in _INTENSITIES.items()
    ),
    *bout_features("energy_mvpa", "MVPA", "at moderate or vigorous intensity"),
)
Measures = dict[str, Floats | ByHour]


def unusable(rows: pd.DataFrame, settings: WatchSettings) -> Iterator[tuple[str, Bools]]:
    yield "intensity above 3", numbers(rows, "intensity") > 3
    yield from unusable_rows(rows, *ENERGY_MEASURES)


def _worn_minutes(
    rows: pd.DataFrame,
    steps: pd.DataFrame | None,
    pulse: Pulse,
    calendar: Calendar,
    settings: WatchSettings,
) -> tuple[Ints, Floats, list[Floats]]:
    """The minutes, the movement by hour, and their kcal, MET, own MET and own intensity."""
    movement = [] if steps is None else [step_minutes(steps, pulse, settings)]
    series, moved = energy_minutes(rows)
    by_phone = phone_spans(steps, calendar)
    on = watch_worn([moved, *movement], moved.time, pulse, by_phone, calendar, settings)
    del movement
    time = moved.time[on]
    # A longer row's level does not say how its minutes differed.
    measures = [*series[:2], *(each.take(each.exact) for each in series[1:])]
    return time, calendar.count(time, moved.value[on]), [on_minutes(time, m) for m in measures]


def compute(
    rows: pd.DataFrame,
    calendar: Calendar,
    settings: WatchSettings,
    heart_rate: pd.DataFrame | None = None,
    steps: pd.DataFrame | None = None,
) -> Values:
    pulse = Pulse(heart_rate)
    time, activity, measures = _worn_minutes(rows, steps, pulse, calendar, settings)
    kcal, met, fine_met, level = measures
    day, level = calendar.day(time), level.round()

    def given(values: Floats, measures: Measures) -> Measures:
        """Only for days whose worn minutes nearly all have the values, and people who have any."""
        known = np.isfinite(values)
        whole = per_day(calendar, day[known]) >= 0.9 * per_day(calendar, day)
        return {name: only_on(whole, each) for name, each in measures.items() if known.any()}

    def minutes(chosen: Bools) -> ByHour:
        return ByHour(calendar.count(time[chosen]))

    by_level = {
        **bout_columns("sedentary", time[level == 0], calendar),
        **{f"{name}_minutes": minutes(level == code) for name, code in _INTENSITIES.items()},
        **bout_columns("mvpa", time[level >= _INTENSITIES["moderate"]], calendar),
    }
    mean_kcal = hourly_mean(calendar, time, kcal)
    columns = (
        given(kcal, {"kcal": ByHour(mean_kcal.amounts), "mean_kcal": mean_kcal})
        | given(met, {"mean_met": hourly_mean(calendar, time, met)})
        | given(fine_met, {"high_met_minutes": minutes(fine_met >= _HIGH_MET)})
        | given(level, by_level)
    )
    values = {ACTIVITY: activity, **where_worn("energy", columns, time, calendar, settings)}
    return with_sure_rest("energy", values, time[pulse.near(time)], calendar, settings)


SENSOR = Sensor(
    FEATURES,
    compute,
    WatchSettings,
    unusable,
    also_reads=("heart_rate", "steps"),
    lookback=lookback,
)
