"""What the phone's activity recognition took the person to be doing."""

import numpy as np
import pandas as pd
from pydantic import Field

from moodtrace.arrays import Array, Bools, Ints
from moodtrace.features.holding import read_until
from moodtrace.features.readings import held_until, in_family, spell_starts
from moodtrace.features.sensor import OBSERVED, ByHour, Sensor, Values, levels
from moodtrace.localtime import DAY, HOUR, MINUTE, Calendar
from moodtrace.options import Options
from moodtrace.streams.phone import MOTION_KINDS

_WORDS = {
    "still": "still, or only tilting the phone",
    "walking": "walking or on foot",
    "running": "running",
    "cycling": "cycling",
    "vehicle": "in a vehicle",
}
_STILL = MOTION_KINDS.index("still")
_POLLED_HOLD, _LONGEST_MOVE, _LONGEST_EFFORT = 5 * MINUTE, 4 * HOUR, 8 * HOUR
_duration = in_family("ACT-1", filled=True)
FEATURES = (
    *(
        _duration(
            f"motion_{kind}_minutes",
            "minutes",
            f"Time {as_}.",
            needs="whole_day" if kind == "still" else "waking_day",
            label=f"Time {as_ if kind == 'vehicle' else kind}",
        )
        for kind, as_ in _WORDS.items()
    ),
    _duration(
        "motion_active_minutes",
        "minutes",
        "Time walking, running or cycling.",
        label="Time walking, running or cycling",
    ),
    _duration(
        "motion_active_share",
        "0 to 1",
        "Time walking, running or cycling, divided by all time with a known activity.",
        needs="whole_day",
        label="Share of time active",
    ),
    in_family("ACT-2", filled=True)(
        "motion_transition_count",
        "count",
        "Changes from one known activity to another, with no gap in sensing between them.",
        label="Changes of activity",
    ),
)


class Settings(Options):
    """`features.motion`"""

    hold_minutes: float | None = Field(
        None,
        gt=0,
        le=1440,
        description="The longest time for which a recorded activity is assumed to continue; "
        "default: by how the phone logs.",
    )


def _until(time: Ints, kind: Array, settings: Settings) -> Ints:
    """Phones log a change, or poll; and those that poll stop doing so while they lie still."""
    if settings.hold_minutes:
        return held_until(time, settings.hold_minutes * MINUTE)
    repeats = np.cumsum(np.append(0, kind[1:] == kind[:-1]))
    polled = 2 * repeats > np.arange(1, len(time) + 1)
    gap = np.diff(time, append=np.inf)
    longest = np.where(kind == _STILL, DAY, np.where(polled, 0, _LONGEST_MOVE))
    on_beat = read_until(time, _POLLED_HOLD, HOUR, MINUTE)
    return np.where(gap <= longest, np.append(time[1:], 0), on_beat)


def _stuck(time: Ints, until: Ints, kind: Array) -> Bools:
    """Nobody walks, runs or cycles for so long without one moment of anything else."""
    spell = np.cumsum(spell_starts(time, until, kind)) - 1
    active = np.isin(kind, [MOTION_KINDS.index(name) for name in ("walking", "running", "cycling")])
    return np.asarray(active & (np.bincount(spell, until - time) > _LONGEST_EFFORT)[spell])


def compute(events: pd.DataFrame, calendar: Calendar, settings: Settings) -> Values:
    time, kind = events["time"].to_numpy(), levels(events["kind"], MOTION_KINDS)
    until = _until(time, kind, settings)
    kind = np.where(_stuck(time, until, kind), MOTION_KINDS.index("unknown"), kind)
    minutes = {
        name: calendar.minutes(time[kind == at], until[kind == at])
        for at, name in enumerate(MOTION_KINDS)
        if name in _WORDS
    }
    minutes["active"] = minutes["walking"] + minutes["running"] + minutes["cycling"]
    known_minutes = minutes["active"] + minutes["still"] + minutes["vehicle"]
    gaps_before = np.cumsum(np.append(False, time[1:] > until[:-1]))
    known = kind != MOTION_KINDS.index("unknown")
    changed = (np.diff(kind[known]) != 0) & (np.diff(gaps_before[known]) == 0)
    unknown = np.where(known_minutes.any(axis=1, keepdims=True), 0, np.nan)
    return {
        **{f"motion_{name}_minutes": ByHour(values + unknown) for name, values in minutes.items()},
        "motion_active_share": ByHour(minutes["active"], known_minutes),
        "motion_transition_count": ByHour(calendar.count(time[known][1:][changed]) + unknown),
        OBSERVED: known_minutes,
    }


SENSOR = Sensor(FEATURES, compute, Settings, lookback=lambda settings: DAY)
