"""The battery's level, its charging, and how completely its changes were logged."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints
from moodtrace.features.holding import minutes_held
from moodtrace.features.measures import ASARE_2021, extreme, per_day
from moodtrace.features.readings import in_family
from moodtrace.features.sensor import OBSERVED, ByHour, Feature, Sensor, Values
from moodtrace.localtime import HOUR, MINUTE, NEVER, Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import CHARGING, DISCHARGING, FULL, NOT_CHARGING, SHUTDOWN_CODES

# A full battery logs nothing until it is unplugged.
_LONGEST_CHARGE = 16 * HOUR
# An idle phone can take hours to lose 1%, and logs nothing meanwhile.
_LONGEST_STEP = 6 * HOUR
_BEFORE_A_GAP = 30 * MINUTE
_power = in_family("PHO-15", needs="whole_day", filled=True)
FEATURES = (
    Feature(
        "battery_missed_intervals",
        "count",
        "Steps of 1% in the battery level, between rows of the day, for which no row was logged.",
        ASARE_2021,
        coverage=True,
        label="Missed battery readings",
    ),
    _power(
        "battery_mean_percent",
        "percent",
        "Mean level over time.",
        spot=True,
        label="Mean battery level",
    ),
    _power(
        "battery_min_percent",
        "percent",
        "Lowest level.",
        filled=False,
        spot=True,
        label="Lowest battery level",
    ),
    _power(
        "battery_drain_percent",
        "points",
        "Sum of the falls in level while unplugged. A rise takes nothing off it.",
        label="Battery drain",
    ),
    _power(
        "battery_drain_rate",
        "points an hour",
        "Fall in battery level while unplugged, divided by the time that it took.",
        spot=True,
        label="Rate of battery drain",
    ),
    _power(
        "battery_discharge_minutes",
        "minutes",
        "Time for which the phone was unplugged.",
        label="Time unplugged",
    ),
    _power(
        "battery_charge_minutes",
        "minutes",
        "Time for which the phone was plugged in, whether charging or full.",
        label="Time charging",
    ),
    in_family("PHO-14", needs="whole_day", filled=True)(
        "battery_plug_count",
        "count",
        "Times that a charger was attached.",
        label="Times plugged in",
    ),
)


def _plugged(events: pd.DataFrame) -> Floats:
    """1 or 0; NaN where the status is not known."""
    meanings = {CHARGING: 1.0, FULL: 1.0, DISCHARGING: 0.0, NOT_CHARGING: 0.0}
    return np.array(events["status"].map(meanings), float)


def _until(events: pd.DataFrame, calendar: Calendar) -> Ints:
    """A row holds until the next if that comes in time; a shutdown holds nothing."""
    time = events["time"].to_numpy()
    following, horizon = np.append(time[1:], NEVER), calendar.horizon(time)
    gap = np.minimum(following, horizon) - time
    longest = np.where(_plugged(events) == 1, _LONGEST_CHARGE, _LONGEST_STEP)
    held = np.where(gap <= longest, gap, _BEFORE_A_GAP)
    return np.asarray(time + np.where(events["status"].isin(SHUTDOWN_CODES), 0, held))


def _following(rows: pd.DataFrame) -> Bools:
    """Whether each row but the first follows one of the same phone, with no gap."""
    return np.asarray((np.diff(rows["device"]) == 0) & (np.diff(rows["time"]) <= _LONGEST_STEP))


def _of_levels(rows: pd.DataFrame, calendar: Calendar) -> Values:
    """`rows` are in the order of their phones."""
    time, level = rows["time"].to_numpy(), rows["level"].to_numpy(float)
    day = calendar.day(time)
    together = (np.diff(day) == 0) & (np.diff(rows["device"]) == 0)
    skipped = np.maximum(np.abs(np.diff(np.round(level))) - 1, 0)
    fall = -np.diff(level)
    draining = _following(rows) & (_plugged(rows)[:-1] != 1) & (fall >= 0)
    drain, hours = (
        calendar.count(time[1:][draining], of[draining]) for of in (fall, np.diff(time) / HOUR)
    )
    return {
        "battery_missed_intervals": np.where(
            per_day(calendar, day) > 0, per_day(calendar, day[1:], skipped * together), np.nan
        ),
        "battery_min_percent": extreme(calendar, day, level, np.fmin),
        "battery_drain_percent": ByHour(np.where(calendar.sensed(time)[:, None], drain, np.nan)),
        "battery_drain_rate": ByHour(drain, hours),
    }


def _of_charging(events: pd.DataFrame, until: Ints, calendar: Calendar) -> Values:
    # A row of unknown status neither starts nor ends anything.
    plugged = (
        pd.Series(_plugged(events)).groupby(np.cumsum(events["status"].to_numpy() < 0)).ffill()
    )
    time = events["time"].to_numpy()
    off, on = (calendar.minutes(time[plugged == is_], until[plugged == is_]) for is_ in (0, 1))
    known = events[~np.isnan(_plugged(events))].sort_values("device", kind="stable")
    attached = (np.diff(_plugged(known)) == 1) & _following(known)
    logged = np.where((off + on).sum(axis=1, keepdims=True) > 0, 0, np.nan)
    return {
        "battery_discharge_minutes": ByHour(off + logged),
        "battery_charge_minutes": ByHour(on + logged),
        "battery_plug_count": ByHour(
            calendar.count(known["time"].to_numpy()[1:][attached]) + logged
        ),
    }


def compute(events: pd.DataFrame, calendar: Calendar, settings: Options) -> Values:
    events = events.reindex(columns=["time", "device", "level", "status"])
    time, until, level = events["time"].to_numpy(), _until(events, calendar), events["level"]
    spans = time[level.notna()], until[level.notna()]
    held = minutes_held(calendar, *spans, level.dropna().to_numpy(float))
    return {
        **_of_levels(events[level.notna()].sort_values("device", kind="stable"), calendar),
        **_of_charging(events, until, calendar),
        "battery_mean_percent": ByHour(held, calendar.minutes(*spans)),
        OBSERVED: calendar.minutes(time, until),
    }


def _shutdowns(events: pd.DataFrame) -> Ints:
    status = events.reindex(columns=["status"])["status"]
    return np.asarray(events["time"][status.isin(SHUTDOWN_CODES)])


SENSOR = Sensor(FEATURES, compute, shutdowns=_shutdowns, lookback=lambda settings: _LONGEST_CHARGE)
