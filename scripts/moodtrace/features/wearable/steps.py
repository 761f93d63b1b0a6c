"""Steps, from rows of a minute or longer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.measures import extreme, per_day, summary
from moodtrace.features.sensor import ACTIVITY, ByHour, Feature, Sensor, Values
from moodtrace.features.wearable.bouts import bout_columns, bout_features
from moodtrace.features.wearable.minutes import unusable_rows
from moodtrace.features.wearable.movement import energy_minutes, step_minutes
from moodtrace.features.wearable.rhythm import RhythmSettings, rhythm_columns, rhythm_features
from moodtrace.features.wearable.wear import (
    Pulse,
    WatchSettings,
    lookback,
    only_on,
    watch_worn,
    where_worn,
    worn_enough,
    worn_feature,
)
from moodtrace.localtime import Calendar

_PEAK_MINUTES = 30
_RATE, _CLOCK = "steps a minute", "minutes after midnight"
FEATURES = (
    Feature("steps_count", "count", "Steps.", filled=True, family="ACT-6"),
    worn_feature("steps"),
    Feature(
        "steps_mean_cadence",
        _RATE,
        "Mean over the day's minutes.",
        needs="whole_day",
        filled=True,
        family="ACT-6",
    ),
    Feature(
        "steps_sd_cadence",
        _RATE,
        "SD over the day's minutes.",
        needs="whole_day",
        pooling="pooled_sd",
    ),
    Feature("steps_max_cadence", _RATE, "Steps in the busiest minute."),
    Feature("steps_peak30_cadence", _RATE, "Mean of the 30 busiest minutes, in a row or not."),
    Feature(
        "steps_first_minute",
        _CLOCK,
        "The first minute with a step.",
        needs="start_of_day",
        whole_days=True,
    ),
    Feature(
        "steps_last_minute",
        _CLOCK,
        "The last minute with a step.",
        needs="end_of_day",
        whole_days=True,
    ),
    *bout_features("steps_active", "with `active_steps` steps or more"),
    *bout_features(
        "steps_sedentary", "with fewer than `active_steps` steps, sleep included", "whole_day"
    ),
    *rhythm_features("steps", "steps"),
)


class Settings(RhythmSettings, WatchSettings):
    active_steps: float = Field(10, gt=0, description="The steps that make a minute active.")


def _peak_cadence(calendar: Calendar, day: Ints, steps: Floats) -> Floats:
    order = np.lexsort((-steps, day))
    top = order[np.arange(len(day)) - np.searchsorted(day[order], day[order]) < _PEAK_MINUTES]
    mean = per_day(calendar, day[top], steps[top]) / _PEAK_MINUTES
    return np.where(per_day(calendar, day) >= _PEAK_MINUTES, mean, np.nan)


def unusable(rows: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, Bools]]:
    return unusable_rows(rows, "steps")


def compute(
    rows: pd.DataFrame,
    calendar: Calendar,
    settings: Settings,
    heart_rate: pd.DataFrame | None = None,
    energy: pd.DataFrame | None = None,
) -> Values:
    minutes = step_minutes(rows, pulse := Pulse(heart_rate), settings)
    movement = [minutes] if energy is None else [minutes, energy_minutes(energy)[1]]
    minutes = minutes.take(watch_worn(movement, minutes.time, pulse, calendar, settings))
    time, steps, exact = minutes
    day, active = calendar.day(time), steps >= settings.active_steps
    cadence, clock = summary(calendar, day, steps), calendar.minute_of_day(time)
    by_minute: dict[str, Floats | ByHour] = {
        "sd_cadence": cadence["sd"],
        "max_cadence": cadence["max"],
        "peak30_cadence": _peak_cadence(calendar, day, steps),
        "first_minute": extreme(calendar, day[steps > 0], clock[steps > 0], np.fmin),
        "last_minute": extreme(calendar, day[steps > 0], clock[steps > 0], np.fmax),
        **bout_columns("active", time[active], calendar),
        **bout_columns("sedentary", time[~active], calendar),
    }
    # A longer row does not say how its steps fell on its minutes.
    fine, by_hour = per_day(calendar, day[~exact]) == 0, calendar.count(time, steps).round(6)
    columns = {
        "count": ByHour(by_hour),
        "mean_cadence": ByHour(by_hour, calendar.count(time)),
        **{name: only_on(fine, values) for name, values in by_minute.items()},
        **rhythm_columns(minutes, worn_enough(time, calendar, settings), calendar, settings),
    }
    return {ACTIVITY: by_hour, **where_worn("steps", columns, time, calendar, settings)}


SENSOR = Sensor(
    FEATURES, compute, Settings, unusable, also_reads=("heart_rate", "energy"), lookback=lookback
)
