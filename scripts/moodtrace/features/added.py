"""The features that plug-ins add: a function of the rows of one day, hour or segment."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats
from moodtrace.errors import InputError
from moodtrace.features.holding import POLLED, read_until
from moodtrace.features.reducing import ReducingSensor
from moodtrace.features.sensor import OBSERVED, Feature, Sensor, Values
from moodtrace.localtime import DAY, HOUR, Calendar
from moodtrace.plugins import failure


class AddedFeature(NamedTuple):
    feature: Feature
    function: Callable[[pd.DataFrame], Any]

    def compute(self, rows: pd.DataFrame, calendar: Calendar) -> Floats:
        """It sees only its period's rows, so it cannot look ahead."""
        time = rows["time"].to_numpy()
        values = np.full(len(calendar), 0.0 if self.feature.zero_when_quiet else np.nan)
        with_hours = rows.assign(hour=calendar.wall_time(time) % DAY / HOUR)
        try:
            for period, own in with_hours.groupby(calendar.day(time)):
                value = self.function(own)
                values[period] = np.nan if value is None or value is pd.NA else float(value)
        except Exception as error:
            cause = failure(error, [self.function.__code__.co_filename])
            raise InputError(f"the feature {self.feature.name} fails: {cause}") from None
        return np.where(np.isfinite(values), values, np.nan)


def _compute(
    own: Callable[..., Values],
    added: Sequence[AddedFeature],
    rows: pd.DataFrame,
    calendar: Calendar,
    settings: Any,
    **others: pd.DataFrame,
) -> Values:
    wanted = (each for each in added if calendar.whole_days or not each.feature.whole_days)
    values = {each.feature.name: each.compute(rows, calendar) for each in wanted}
    return {**own(rows, calendar, settings, **others), **values}


def with_added(sensor: Sensor, added: Sequence[AddedFeature]) -> Sensor:
    for name in {each.feature.name for each in added} & {each.name for each in sensor.features}:
        raise InputError(f"a plug-in adds the feature '{name}', and that name is taken.")
    if isinstance(sensor, ReducingSensor):
        # A plug-in's function gets the rows themselves.
        sensor = replace(sensor, reduce=None)
    features = (*sensor.features, *(each.feature for each in added))
    return replace(sensor, features=features, compute=partial(_compute, sensor.compute, added))


def plain_sensor(*, readings: bool) -> Sensor:
    """One with no features of its own. A gap in readings is time not observed."""

    def compute(rows: pd.DataFrame, calendar: Calendar, settings: Any) -> Values:
        time = rows["time"].to_numpy()
        return {OBSERVED: calendar.minutes(time, read_until(time, *POLLED))} if readings else {}

    return Sensor((), compute, lookback=lambda settings: POLLED[1])
