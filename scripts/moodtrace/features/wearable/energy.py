"""Calories, metabolic equivalents and Fitbit's four intensities, by the minute."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.measures import per_day, summary
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.features.wearable.bouts import bout_columns, bout_features
from moodtrace.features.wearable.minutes import Minutes, numbers, read_minutes, unusable_rows
from moodtrace.features.wearable.wear import (
    WatchSettings,
    lookback,
    pulse_times,
    where_worn,
    worn,
    worn_feature,
)
from moodtrace.localtime import Calendar

_MEASURES = ("kcal", "met", "intensity")
_INTENSITIES = {"light": 1, "moderate": 2, "vigorous": 3}
_HIGH_MET = 3
_ABOVE_REST = 1.05
FEATURES = (
    Feature("energy_kcal", "kcal", "Energy spent while the device was worn, at rest too."),
    worn_feature("energy"),
    Feature("energy_mean_kcal", "kcal a minute", "Mean over the worn minutes."),
    Feature("energy_mean_met", "MET", "Mean metabolic equivalent of the worn minutes."),
    Feature("energy_high_met_minutes", "minutes", f"Minutes at {_HIGH_MET} MET or more."),
    *bout_features("energy_sedentary", "at intensity 0, sleep included"),
    *(
        Feature(f"energy_{name}_minutes", "minutes", f"Minutes at intensity {level}.")
        for name, level in _INTENSITIES.items()
    ),
    *bout_features("energy_mvpa", "at moderate or vigorous intensity"),
)


def _at(time: Ints, minutes: Minutes, known: Bools) -> Floats:
    values = np.full(len(time), np.nan)
    values[np.searchsorted(time, minutes.time[known])] = minutes.value[known]
    return values


def unusable(rows: pd.DataFrame, settings: WatchSettings) -> Iterator[tuple[str, Bools]]:
    yield "intensity above 3", numbers(rows, "intensity") > 3
    yield from unusable_rows(rows, *_MEASURES)


def compute(
    rows: pd.DataFrame,
    calendar: Calendar,
    settings: WatchSettings,
    heart_rate: pd.DataFrame | None = None,
) -> Columns:
    series = [read_minutes(rows, name, calendar, adds_up=name == "kcal") for name in _MEASURES]
    time = np.unique(np.concatenate([each.time for each in series]))
    kcal, met, level = (_at(time, each, np.isfinite(each.value)) for each in series)
    # Calories alone show rest only by staying the same, and the resting rate drifts a little.
    rises = kcal > _ABOVE_REST * np.append(np.nan, kcal[:-1])
    moving = np.where(np.isnan(met) & np.isnan(level), rises, (met > 1) | (level > 0))
    on = worn(time, moving, pulse_times(heart_rate), calendar, settings.max_still_minutes)
    day = calendar.day(time)

    def given(known: Bools, columns: Columns) -> Columns:
        """Only for days whose worn minutes nearly all have the measure, and people who have it."""
        whole = per_day(calendar, day[on & known]) >= 0.9 * per_day(calendar, day[on])
        return {
            name: np.where(whole, each, np.nan) for name, each in columns.items() if known.any()
        }

    def mean(values: Floats) -> Floats:
        has = on & np.isfinite(values)
        return summary(calendar, day[has], values[has])["mean"]

    # A longer row's level does not say how its minutes differed.
    fine_met, fine_level = (_at(time, each, each.exact) for each in series[1:])
    fine_level = fine_level.round()
    total = per_day(calendar, day[on], np.nan_to_num(kcal[on]))
    high = per_day(calendar, day[fine_met >= _HIGH_MET])
    by_level = {
        **bout_columns("sedentary", time[on & (fine_level == 0)], calendar),
        **{
            f"{name}_minutes": per_day(calendar, day[fine_level == code])
            for name, code in _INTENSITIES.items()
        },
        **bout_columns("mvpa", time[fine_level >= _INTENSITIES["moderate"]], calendar),
    }
    columns = (
        given(np.isfinite(kcal), {"kcal": total, "mean_kcal": mean(kcal)})
        | given(np.isfinite(met), {"mean_met": mean(met)})
        | given(np.isfinite(fine_met), {"high_met_minutes": high})
        | given(np.isfinite(fine_level), by_level)
    )
    return where_worn("energy", columns, time[on], calendar, settings)


SENSOR = Sensor(
    FEATURES, compute, WatchSettings, unusable, also_reads=("heart_rate",), lookback=lookback
)
