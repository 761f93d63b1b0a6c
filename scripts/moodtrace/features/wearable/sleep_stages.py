"""Sleep from a row for each epoch or spell of a stage."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, ratio, run_starts
from moodtrace.features.measures import extreme
from moodtrace.features.sensor import Columns, Sensor, levels
from moodtrace.features.wearable.nights import (
    LONGEST_SLEEP,
    Sleeps,
    main_sleeps,
    marks,
    night_columns,
    night_features,
)
from moodtrace.features.wearable.rhythm import RhythmSettings
from moodtrace.localtime import HOUR, MINUTE, SECOND, Calendar
from moodtrace.streams.wearable import SLEEP_STAGES

_STAGED = {"light": "light", "deep": "deep", "rem": "REM"}
# Also spans the hour that a clock change repeats, which files in local time hold only once.
_LONGEST_BREAK = HOUR
FEATURES = night_features(
    "sleep_stages",
    *(
        (f"{stage}_minutes", "minutes", f"Time in {word} sleep in the main sleep.")
        for stage, word in _STAGED.items()
    ),
    ("awake_minutes", "minutes", "Time awake or restless in the main sleep."),
    ("awakening_count", "count", "Times awake or restless between two spells asleep."),
    ("efficiency_percent", "%", "Share of the main sleep's recorded time spent asleep."),
)


def unusable(rows: pd.DataFrame, settings: RhythmSettings) -> Iterator[tuple[str, Bools]]:
    time, length = rows["time"].to_numpy(), rows["seconds"].to_numpy(float) * SECOND
    odd = (length <= 0) | (length > LONGEST_SLEEP)
    yield "row's length not within 18 hours", odd
    order = np.lexsort((length, odd, time))
    covered = np.ones(len(rows), dtype=bool)
    covered[order[run_starts(time[order])]] = False
    yield "another row covers that time", covered


def compute(rows: pd.DataFrame, calendar: Calendar, settings: RhythmSettings) -> Columns:
    start, stage, mark = rows["time"].to_numpy(), levels(rows["stage"], SLEEP_STAGES), marks(rows)
    end = start + (rows["seconds"].to_numpy(float) * SECOND).astype(np.int64)
    end[:-1] = np.minimum(end[:-1], start[1:])
    first = run_starts(mark)
    first[1:] |= start[1:] - end[:-1] > _LONGEST_BREAK
    sleep, minutes = np.cumsum(first) - 1, (end - start) / MINUTE
    asleep = stage > SLEEP_STAGES.index("restless")

    def total(values: Array) -> Floats:
        return np.bincount(sleep, values).astype(float)

    sleeps = Sleeps(start[first], end[np.roll(first, -1)], total(minutes * asleep), mark[first])
    staged = {name: total(minutes * (stage == SLEEP_STAGES.index(name))) for name in _STAGED}
    # Fitbit falls back on asleep, restless and awake when it has too little heart rate.
    has_stages = np.sum([*staged.values()], axis=0) > 0.9 * sleeps.asleep_minutes
    by_sleep = {
        **{f"{name}_minutes": np.where(has_stages, each, np.nan) for name, each in staged.items()},
        "awake_minutes": total(minutes * ~asleep),
        "awakening_count": np.maximum(total(asleep & run_starts(sleep, asleep)) - 1, 0),
        "efficiency_percent": 100 * ratio(sleeps.asleep_minutes, total(minutes)),
    }
    main = main_sleeps(sleeps, calendar)
    columns = night_columns(sleeps, (start[asleep], end[asleep]), calendar, settings) | {
        name: extreme(calendar, calendar.day(sleeps.end[main]), values[main], np.fmax)
        for name, values in by_sleep.items()
    }
    return {f"sleep_stages_{name}": values for name, values in columns.items()}


SENSOR = Sensor(FEATURES, compute, RhythmSettings, unusable)
