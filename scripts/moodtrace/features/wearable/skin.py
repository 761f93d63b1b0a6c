"""The skin's conductance and temperature, in the minutes for which the band lay on it."""

from functools import partial

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Bools, Floats, Ints, ranges, run_starts
from moodtrace.features.holding import read_until
from moodtrace.features.readings import hourly_mean, spread
from moodtrace.features.sensor import ByHour, Feature, Sensor, Values
from moodtrace.features.wearable.wear import WornSettings, where_worn, worn_feature
from moodtrace.localtime import HOUR, MINUTE, Calendar
from moodtrace.skin_contact import ContactSettings, is_off, minute_medians

_COLUMNS = {"skin_temperature": "celsius", "skin_conductance": "microsiemens"}
_WORDS = {"mean": "Mean", "median": "Median", "sd": "SD"}
_LONGEST_HELD = 30 * MINUTE
# A briefer loss of contact is a loose strap, and the sensor stays warm through it.
_TAKEN_OFF_MINUTES = 5


class Settings(ContactSettings, WornSettings):
    settling_minutes: int = Field(
        10,
        ge=0,
        le=30,
        description="Left out after a recording starts and on each side of a time off the wrist, "
        "while the sensor warms up or cools down.",
    )


def _held(rows: pd.DataFrame, column: str) -> "pd.Series[float]":
    """A value for each minute, also between the readings of a logger that takes few."""
    read = minute_medians(rows["time"].to_numpy(), rows[column].to_numpy())
    first = read.index.to_numpy()
    until = read_until(first * MINUTE, MINUTE, _LONGEST_HELD, MINUTE) // MINUTE
    row, minute = ranges(first, np.minimum(until, np.append(first[1:], until[-1:])))
    return pd.Series(read.to_numpy()[row], minute)


def _settled(minute: Ints, off: Bools, margin: int) -> Bools:
    starts = run_starts(minute - np.arange(len(minute)))
    run = np.cumsum(starts | run_starts(off)) - 1
    taken_off = minute[off & (np.bincount(run)[run] >= _TAKEN_OFF_MINUTES)]
    first, end = (np.searchsorted(taken_off, minute + edge) for edge in (-margin, margin + 1))
    is_new = np.diff(minute, prepend=-np.inf) > _TAKEN_OFF_MINUTES
    began = minute[is_new][np.cumsum(is_new) - 1]
    return np.asarray(~off & (first == end) & (minute - began >= margin))


def _compute(
    stream: str, rows: pd.DataFrame, calendar: Calendar, settings: Settings, **others: pd.DataFrame
) -> Values:
    levels = {name: _held(each, _COLUMNS[name]) for name, each in (others | {stream: rows}).items()}
    minute = levels[stream].index.to_numpy()
    celsius, microsiemens = pd.DataFrame(levels).reindex(minute, columns=[*_COLUMNS]).to_numpy().T
    on = _settled(minute, is_off(celsius, microsiemens, settings), settings.settling_minutes)
    time, level, unit = minute[on] * MINUTE, levels[stream].to_numpy()[on], _COLUMNS[stream]
    found = spread("{}", calendar, calendar.day(time), level)
    columns: dict[str, Floats | ByHour] = {f"{name}_{unit}": found[name] for name in _WORDS}
    columns[f"mean_{unit}"] = hourly_mean(calendar, time, level)
    return where_worn(stream, columns, time, calendar, settings)


def _sensor(stream: str, unit: str) -> Sensor:
    features = (
        Feature(
            f"{stream}_{name}_{_COLUMNS[stream]}",
            unit,
            f"{word} over the minutes on the wrist, each taken at the median of its readings.",
            pooling="pooled_sd" if name == "sd" else "mean",
            needs="whole_day",
            filled=name == "mean",
            label=f"{word}{' of' * (name == 'sd')} {stream.replace('_', ' ')}",
        )
        for name, word in _WORDS.items()
    )
    return Sensor(
        (*features, worn_feature(stream)),
        partial(_compute, stream),
        Settings,
        also_reads=tuple(other for other in _COLUMNS if other != stream),
        lookback=lambda settings: HOUR,
    )


CONDUCTANCE = _sensor("skin_conductance", "microsiemens")
TEMPERATURE = _sensor("skin_temperature", "degrees C")
