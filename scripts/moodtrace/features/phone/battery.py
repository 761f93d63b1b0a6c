"""The battery's level, its charging, and how completely its changes were logged."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Floats, Ints, ratio
from moodtrace.features.measures import ASARE_2021, extreme, per_day
from moodtrace.features.phone.readings import held_until, in_family, mean
from moodtrace.features.sensor import Columns, Feature, Sensor
from moodtrace.localtime import HOUR, MINUTE, Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import CHARGING, DISCHARGING, FULL, NOT_CHARGING

_HOLDS = 30 * MINUTE
# An idle phone can take hours to lose 1%, and logs nothing meanwhile.
_LONGEST_STEP = 6 * HOUR
_power = in_family("PHO-15")
FEATURES = (
    Feature(
        "battery_missed_intervals",
        "count",
        "Steps of 1% in the battery level, between rows of the day, for which no row was logged.",
        ASARE_2021,
    ),
    _power("battery_mean_percent", "percent", "Mean level of the rows."),
    _power("battery_min_percent", "percent", "Lowest level."),
    _power(
        "battery_drain_percent",
        "points",
        "Sum of the falls in level while unplugged, between rows up to 6 hours apart. A rise "
        "takes nothing off it.",
    ),
    _power("battery_drain_rate", "points an hour", "Those falls over the time that they took."),
    _power(
        "battery_discharge_minutes",
        "minutes",
        "Time unplugged. A row holds until the next, for 30 minutes at most.",
    ),
    _power("battery_charge_minutes", "minutes", "Time charging or full, likewise."),
    in_family("PHO-14")(
        "battery_plug_count",
        "count",
        "Times that a charger was attached: a row plugged in, up to 6 hours after one unplugged.",
    ),
)


def _plugged(events: pd.DataFrame) -> Floats:
    """1 or 0; NaN where the status is not known."""
    meanings = {CHARGING: 1.0, FULL: 1.0, DISCHARGING: 0.0, NOT_CHARGING: 0.0}
    return np.array(events["status"].map(meanings), float)


def _steps(rows: pd.DataFrame, calendar: Calendar) -> tuple[Ints, Floats]:
    """Each row's day, and the time since the row before; NaN after a gap or another phone."""
    time = rows["time"].to_numpy()
    since = np.diff(time)
    follows = (np.diff(rows["device"]) == 0) & (since <= _LONGEST_STEP)
    return calendar.day(time), np.where(follows, since, np.nan)


def _of_levels(rows: pd.DataFrame, calendar: Calendar) -> Columns:
    (day, since), level = _steps(rows, calendar), rows["level"].to_numpy(float)
    together = (np.diff(day) == 0) & (np.diff(rows["device"]) == 0)
    skipped = np.maximum(np.abs(np.diff(np.round(level))) - 1, 0)
    fall = -np.diff(level)
    draining = ~np.isnan(since) & (_plugged(rows)[:-1] != 1) & (fall >= 0)
    drain, hours = (
        per_day(calendar, day[1:][draining], of[draining]) for of in (fall, since / HOUR)
    )
    return {
        "battery_missed_intervals": np.where(
            per_day(calendar, day) > 0, per_day(calendar, day[1:], skipped * together), np.nan
        ),
        "battery_mean_percent": mean(calendar, day, level),
        "battery_min_percent": extreme(calendar, day, level, np.fmin),
        "battery_drain_percent": np.where(
            per_day(calendar, day[1:], since >= 0) > 0, drain, np.nan
        ),
        "battery_drain_rate": ratio(drain, hours),
    }


def _of_charging(events: pd.DataFrame, by_phone: pd.DataFrame, calendar: Calendar) -> Columns:
    # A row of unknown status neither starts nor ends anything; a shutdown ends what held.
    rows = events[~np.isnan(_plugged(events)) | (events["status"] < 0)]
    time, plugged = rows["time"].to_numpy(), _plugged(rows)
    until = held_until(time, _HOLDS)
    columns = {
        f"battery_{name}_minutes": calendar.duration(time[plugged == is_], until[plugged == is_])
        for is_, name in enumerate(("discharge", "charge"))
    }
    held = columns["battery_discharge_minutes"] + columns["battery_charge_minutes"] > 0
    columns = {name: np.where(held, values, np.nan) for name, values in columns.items()}
    known = by_phone[~np.isnan(_plugged(by_phone))]
    day, since = _steps(known, calendar)
    attached = (np.diff(_plugged(known)) == 1) & ~np.isnan(since)
    logged = calendar.sensed(known["time"].to_numpy())
    plugs = np.where(logged, per_day(calendar, day[1:], attached), np.nan)
    return columns | {"battery_plug_count": plugs}


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Columns:
    events = events.reindex(columns=["time", "device", "level", "status"])
    by_phone = events.sort_values("device", kind="stable")
    return _of_levels(by_phone[by_phone["level"].notna()], calendar) | _of_charging(
        events, by_phone, calendar
    )


SENSOR = Sensor(FEATURES, compute, lookback=lambda settings: _LONGEST_STEP)
