"""Steps, from rows of a minute or longer."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.measures import extreme, per_day, summary
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.features.wearable.bouts import bout_columns, bout_features
from moodtrace.features.wearable.minutes import (
    LOOK_AHEAD,
    Minutes,
    read_minutes,
    spread,
    unusable_rows,
)
from moodtrace.features.wearable.rhythm import RhythmSettings, rhythm_columns, rhythm_features
from moodtrace.features.wearable.wear import (
    WatchSettings,
    lookback,
    near_a_pulse,
    pulse_times,
    where_worn,
    worn,
    worn_feature,
)
from moodtrace.localtime import MINUTE, Calendar

_PEAK_MINUTES = 30
_RATE, _CLOCK = "steps a minute", "minutes after midnight"
FEATURES = (
    Feature("steps_count", "count", "Steps.", family="ACT-6"),
    worn_feature("steps"),
    Feature("steps_mean_cadence", _RATE, "Mean over the worn minutes.", family="ACT-6"),
    Feature("steps_sd_cadence", _RATE, "SD over the worn minutes.", pooling="pooled_sd"),
    Feature("steps_max_cadence", _RATE, "Steps in the busiest minute."),
    Feature("steps_peak30_cadence", _RATE, "Mean of the 30 busiest minutes, in a row or not."),
    Feature("steps_first_minute", _CLOCK, "The first minute with a step.", whole_days=True),
    Feature("steps_last_minute", _CLOCK, "The last minute with a step.", whole_days=True),
    *bout_features("steps_active", "with `active_steps` steps or more"),
    *bout_features("steps_sedentary", "with fewer than `active_steps` steps, sleep included"),
    *rhythm_features("steps", "steps"),
)


class Settings(RhythmSettings, WatchSettings):
    active_steps: float = Field(10, gt=0, description="The steps that make a minute active.")


def _with_quiet_minutes(minutes: Minutes, pulses: Ints) -> Minutes:
    """Fitbit's account export leaves out minutes with no steps; a pulse shows them as worn."""
    gap = np.diff(minutes.time, append=minutes.time[-1:])
    left_out = np.where((gap <= LOOK_AHEAD) & minutes.exact, gap // MINUTE - 1, 0).clip(min=0)
    quiet = spread(minutes.time + MINUTE, left_out)[1]
    quiet = quiet[near_a_pulse(quiet, pulses)]
    at = np.searchsorted(minutes.time, quiet)
    return Minutes(
        np.insert(minutes.time, at, quiet),
        np.insert(minutes.value, at, 0),
        np.insert(minutes.exact, at, True),
    )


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
) -> Columns:
    pulses = pulse_times(heart_rate)
    minutes = _with_quiet_minutes(read_minutes(rows, "steps", calendar, adds_up=True), pulses)
    minutes = minutes.take(
        worn(minutes.time, minutes.value > 0, pulses, calendar, settings.max_still_minutes)
    )
    time, steps, exact = minutes
    day, active = calendar.day(time), steps >= settings.active_steps
    cadence, clock = summary(calendar, day, steps), calendar.minute_of_day(time)
    by_minute = {
        "sd_cadence": cadence["sd"],
        "max_cadence": cadence["max"],
        "peak30_cadence": _peak_cadence(calendar, day, steps),
        "first_minute": extreme(calendar, day[steps > 0], clock[steps > 0], np.fmin),
        "last_minute": extreme(calendar, day[steps > 0], clock[steps > 0], np.fmax),
        **bout_columns("active", time[active], calendar),
        **bout_columns("sedentary", time[~active], calendar),
    }
    # A longer row does not say how its steps fell on its minutes.
    coarse = per_day(calendar, day[~exact]) > 0
    columns = {
        "count": per_day(calendar, day, steps).round(6),
        "mean_cadence": cadence["mean"],
        **{name: np.where(coarse, np.nan, values) for name, values in by_minute.items()},
        **rhythm_columns(minutes, calendar, settings),
    }
    return where_worn("steps", columns, time, calendar, settings)


SENSOR = Sensor(
    FEATURES, compute, Settings, unusable, also_reads=("heart_rate",), lookback=lookback
)
