"""Screen use: unlock sessions, and the pattern of the lit and dark screen."""

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Array, Bools, Floats, Ints, merge_spans, ratio
from moodtrace.features.measures import (
    ASARE_2022,
    daily_rhythm,
    extreme,
    per_day,
    regularity,
    rescaled,
    summary,
    summary_features,
)
from moodtrace.features.periods import Spells
from moodtrace.features.phone.states import measure_states, state_ends, state_features
from moodtrace.features.sensor import Columns, Feature, Sensor, levels
from moodtrace.localtime import HOUR, MINUTE, NEVER, SECOND, Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import SCREEN_STATES

OFF, SHUTDOWN, BOOT, ON, LOCKED, UNLOCKED, SEEN_OFF, SEEN_ON = range(len(SCREEN_STATES))
_BATTERY_EVENTS = {-1: SHUTDOWN, -2: SHUTDOWN, -3: BOOT}
_DAY_KINDS = {"": "days", "_weekday": "weekdays", "_weekend": "weekend days"}
_STATE_FEATURES = state_features("screen", "on", "off", "PHO-5")

FEATURES = (
    Feature(
        "screen_unlock_count", "count", "Unlock sessions that start on the day.", family="PHO-5"
    ),
    Feature(
        "screen_unlock_minutes",
        "minutes",
        "Time unlocked; a session is split at midnight.",
        family="PHO-4",
    ),
    *summary_features(
        "screen_unlock", "the lengths of the closed sessions that start on the day", "PHO-4"
    ),
    Feature(
        "screen_on_minutes",
        "minutes",
        "Time lit, unlocked or not; from events only.",
        family="PHO-4",
    ),
    Feature(
        "screen_first_unlock_minute",
        "minute of day",
        "Time of the first unlock.",
        ASARE_2022,
        whole_days=True,
        family="PHO-6",
    ),
    Feature(
        "screen_last_unlock_minute",
        "minute of day",
        "Time of the last unlock.",
        whole_days=True,
        family="PHO-6",
    ),
    *(
        Feature(
            f"screen_use_regularity{kind}",
            "-0.25 to 0.25",
            f"Likeness of the hourly minutes unlocked to those of the {days} among the six before.",
            ASARE_2022,
            whole_days=True,
        )
        for kind, days in _DAY_KINDS.items()
    ),
    *(
        Feature(
            f"screen_circadian_rhythm{kind}",
            "0 to 1",
            f"Share of the variance in hourly minutes unlocked that a 24-hour sinusoid explains, "
            f"over the {days} among the last seven.",
            ASARE_2022,
            whole_days=True,
        )
        for kind, days in _DAY_KINDS.items()
    ),
    *_STATE_FEATURES,
)


class Settings(Options):
    max_session_hours: float = Field(
        6, gt=0, description="A longer session counts with no minutes."
    )


def _without_echoes(time: Ints, state: Array) -> Bools:
    """Android may log "on" just after the unlock, and logs "locked" just after "on"."""
    previous = np.concatenate([[OFF], state[:-1]])
    prompt = np.diff(time, prepend=time[:1]) < SECOND
    echo = (state == ON) & (previous == UNLOCKED) | (state == LOCKED) & (previous == ON)
    kept: Bools = ~(echo & prompt)
    return kept


def _sessions(time: Ints, state: Array, calendar: Calendar, longest: float) -> tuple[Ints, Ints]:
    """One phone's sessions. One that is not closed in time ends where it starts.

    One that is still open at a prompt ends there.
    """
    following, horizon = np.append(time[1:], NEVER), calendar.horizon(time)
    length = np.minimum(following, horizon) - time
    closed = np.isin(np.append(state[1:], BOOT), (OFF, LOCKED, SHUTDOWN)) | (following > horizon)
    closed &= length <= longest
    unlock = state == UNLOCKED
    return time[unlock], (time + length * closed)[unlock]


def _use_patterns(calendar: Calendar, minutes: Floats, has_rows: Bools) -> Columns:
    weekend = (calendar.days + 3) % 7 >= 5
    scaled = rescaled(minutes, np.ones(minutes.shape, dtype=bool))
    columns = {}
    for kind, chosen in zip(
        _DAY_KINDS, (has_rows, has_rows & ~weekend, has_rows & weekend), strict=True
    ):
        columns[f"screen_use_regularity{kind}"] = regularity(scaled, chosen)
        sampled = np.broadcast_to(chosen[:, None], minutes.shape)
        explained, variance = daily_rhythm(minutes[..., None], sampled, min_days=1 if kind else 2)
        columns[f"screen_circadian_rhythm{kind}"] = ratio(explained, variance.round(9))
    return columns


def _days_with_locks_logged(time: Ints, state: Array, device: Ints, calendar: Calendar) -> Bools:
    """Some phones log only on and off, and their days are not days without an unlock."""
    day, is_lock = calendar.whole.day(time), np.isin(state, (LOCKED, UNLOCKED))
    first = np.full(device.max() + 1, len(calendar.whole))
    np.minimum.at(first, device[is_lock], day[is_lock])
    return calendar.sensed(time[day >= first[device]])


def _from_events(
    events: pd.DataFrame,
    state: Array,
    calendar: Calendar,
    longest: float,
    battery: pd.DataFrame | None,
) -> Columns:
    time, device = events["time"].to_numpy(), events["device"].to_numpy()
    has_rows = calendar.sensed(time)
    logs_locks = _days_with_locks_logged(time, state, device, calendar)
    if battery is not None:
        power = battery[battery["status"].isin(_BATTERY_EVENTS) & (battery["time"] >= time[0])]
        at = np.searchsorted(time, power["time"], side="right")
        recent = power["time"].to_numpy() - time[at - 1] <= longest
        power, at = power[recent], at[recent]
        # The phone last in use is the one that went off.
        device = np.insert(device, at, device[at - 1])
        state = np.insert(state, at, power["status"].map(_BATTERY_EVENTS))
        time = np.insert(time, at, power["time"])
    kept = np.zeros(len(time), dtype=bool)
    spans = []
    for phone in np.unique(device):
        own = np.flatnonzero(device == phone)
        own = own[_without_echoes(time[own], state[own])]
        kept[own] = True
        spans.append(_sessions(time[own], state[own], calendar, longest))
    start, end = merge_spans(*np.concatenate(spans, axis=1))
    day, minute, closed = calendar.day(start), calendar.minute_of_day(start), end > start
    minutes = calendar.minutes(start, end)
    lengths = summary(calendar, day[closed], (end - start)[closed] / MINUTE)
    is_lit = np.isin(state[kept], (ON, UNLOCKED))
    columns = {
        "screen_unlock_count": per_day(calendar, day),
        "screen_unlock_minutes": minutes.sum(axis=1),
        **{f"screen_unlock_{name}_minutes": values for name, values in lengths.items()},
        "screen_first_unlock_minute": extreme(calendar, day, minute, np.fmin),
        "screen_last_unlock_minute": extreme(calendar, day, minute, np.fmax),
        **(_use_patterns(calendar, minutes, logs_locks) if calendar.whole_days else {}),
    }
    states = measure_states(
        _STATE_FEATURES, calendar, time[kept], is_lit, snapshots=False, longest_on=longest
    )
    dark_at = state_ends(time[kept], is_lit, calendar, longest)[is_lit]
    states["screen_on_minutes"] = calendar.duration(time[kept][is_lit], dark_at)
    return {
        name: np.where(has_rows & (logs_locks | (name in states)), values, np.nan)
        for name, values in (columns | states).items()
    }


def lit_spells(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Spells:
    time, state = events["time"].to_numpy(), levels(events["state"], SCREEN_STATES)
    kept = _without_echoes(time, state)
    time, is_lit = time[kept], np.isin(state[kept], (ON, UNLOCKED, SEEN_ON))
    end = state_ends(time, is_lit, calendar, settings.max_session_hours * HOUR)
    return Spells(time, end, is_lit)


def lit_until(
    events: pd.DataFrame, instants: Ints, calendar: Calendar
) -> tuple[Ints, Bools] | None:
    """When the screen that is lit at each instant goes off, else the instant; and the days sensed.

    None if the stream has only snapshots.
    """
    changes = levels(events["state"], SCREEN_STATES) < SEEN_OFF
    if not changes.any():
        return None
    spells = lit_spells(events if changes.all() else events[changes], calendar, Settings())
    start, end = spells.spans(True)
    goes_on = np.append(start[1:] == end[:-1], False)
    off = np.minimum.accumulate(np.where(goes_on, NEVER, end)[::-1])[::-1]
    # An app may be logged just before the screen that shows it.
    begun = np.searchsorted(start, instants + SECOND, side="right")
    inside = (spells.start >= calendar.changes[0]) & (spells.start < calendar.changes[-1])
    return np.maximum(np.append(0, off)[begun], instants), calendar.sensed(spells.start[inside])


def compute(
    events: pd.DataFrame,
    calendar: Calendar,
    settings: Settings,
    battery: pd.DataFrame | None = None,
) -> Columns:
    state = levels(events["state"], SCREEN_STATES)
    seen = state >= SEEN_OFF
    columns = {}
    if not seen.all():
        longest = settings.max_session_hours * HOUR
        columns = _from_events(
            events[~seen] if seen.any() else events, state[~seen], calendar, longest, battery
        )
    if seen.any():
        time = events["time"].to_numpy()[seen]
        columns |= measure_states(
            _STATE_FEATURES, calendar, time, state[seen] == SEEN_ON, snapshots=True
        )
    return columns


SENSOR = Sensor(
    FEATURES,
    compute,
    Settings,
    also_reads=("battery",),
    lookback=lambda settings: settings.max_session_hours * HOUR,
)
