"""The timing and regularity of sleep. A sleep belongs to the day on which it ends."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Bools, Floats, Ints, ratio, run_starts
from moodtrace.features.measures import extreme, per_day, trailing_sum
from moodtrace.features.sensor import Columns, Feature
from moodtrace.features.wearable.rhythm import MINUTES_A_DAY, RhythmSettings, on_scale
from moodtrace.localtime import HOUR, Calendar

LONGEST_SLEEP = 18 * HOUR
_SHORTEST_UNMARKED_NIGHT = 3 * HOUR
_MARKS = dict.fromkeys(("1", "1.0", "true", "yes"), 1) | dict.fromkeys(
    ("0", "0.0", "false", "no"), 0
)
MAIN, UNMARKED = 1, -1


class Sleeps(NamedTuple):
    start: Ints
    end: Ints
    asleep_minutes: Floats
    mark: Ints


def night_features(stream: str, *more: tuple[str, str, str]) -> tuple[Feature, ...]:
    clock = "minutes after midnight"
    return tuple(
        Feature(f"{stream}_{name}", unit, description, whole_days=True)
        for name, unit, description in (
            ("bedtime_minute", clock, "Start of the day's main sleep, from -720 to 720."),
            ("midpoint_minute", clock, "Middle of the main sleep, from -480 to 960."),
            ("wake_minute", clock, "End of the main sleep, from -240 to 1200."),
            ("asleep_minutes", "minutes", "Time asleep in the main sleep."),
            ("nap_count", "count", "Other sleeps that end that day."),
            ("nap_minutes", "minutes", "Time asleep in those."),
            (
                "regularity_index",
                "-100 to 100",
                "200 x the share of minutes in the same state, asleep or awake, as 24 hours "
                "before, less 100; over the last `rhythm_days` days.",
            ),
            *more,
        )
    )


def marks(rows: pd.DataFrame) -> Ints:
    """Whether the device calls each row's sleep the main one."""
    if "main" not in rows:
        return np.full(len(rows), UNMARKED)
    which, words = pd.factorize(rows["main"], use_na_sentinel=False)
    found: Ints = np.array([_MARKS.get(str(word).lower(), UNMARKED) for word in words])[which]
    return found


def main_sleeps(sleeps: Sleeps, calendar: Calendar) -> Bools:
    """Each day's longest sleep that is no nap."""
    day, length = calendar.day(sleeps.end), sleeps.end - sleeps.start
    could_be = np.where(sleeps.mark == UNMARKED, length >= _SHORTEST_UNMARKED_NIGHT, sleeps.mark)
    order = np.lexsort((-length, -could_be, day))
    main = np.zeros(len(day), dtype=bool)
    main[order[run_starts(day[order])]] = True
    return main & (could_be > 0)


def _regularity(
    asleep: tuple[Ints, Ints], has_night: Bools, calendar: Calendar, settings: RhythmSettings
) -> Floats:
    """Days run from noon to noon. One with no night is time not worn, not a day awake."""
    size = len(calendar) * MINUTES_A_DAY
    start, end = (
        (calendar.day(edge) + 0.5) * MINUTES_A_DAY + calendar.minute_of_day(edge) for edge in asleep
    )
    change = np.zeros(size + MINUTES_A_DAY, np.int16)
    np.add.at(change, start.astype(int), 1)
    np.add.at(change, np.maximum(start, end).astype(int), -1)
    state = (np.cumsum(change[:size], dtype=np.int16) > 0).reshape(-1, MINUTES_A_DAY)
    pair = np.append(False, has_night[1:] & has_night[:-1])
    same = np.append(0, (state[1:] == state[:-1]).mean(axis=1)) * pair
    within = settings.rhythm_days - 1
    pairs = trailing_sum(pair, within)
    enough = has_night & (pairs >= min(settings.rhythm_min_days, within))
    return 200 * ratio(trailing_sum(same, within), pairs * enough) - 100


def night_columns(
    sleeps: Sleeps, asleep: tuple[Ints, Ints], calendar: Calendar, settings: RhythmSettings
) -> Columns:
    """`asleep` has the starts and ends of the spells spent asleep."""
    day, main = calendar.day(sleeps.end), main_sleeps(sleeps, calendar)

    def of_night(values: Floats) -> Floats:
        return extreme(calendar, day[main], values[main], np.fmax)

    def time_of(instants: Ints, from_hour: int) -> Floats:
        return of_night(on_scale(calendar.minute_of_day(instants), from_hour))

    def of_naps(values: Floats) -> Floats:
        total = per_day(calendar, day[~main], values[~main])
        return np.where(per_day(calendar, day) > 0, total, np.nan)

    has_night = per_day(calendar, day[main]) > 0
    return {
        "bedtime_minute": time_of(sleeps.start, -12),
        "midpoint_minute": time_of((sleeps.start + sleeps.end) // 2, -8),
        "wake_minute": time_of(sleeps.end, -4),
        "asleep_minutes": of_night(sleeps.asleep_minutes),
        "nap_count": of_naps(np.ones(len(day))),
        "nap_minutes": of_naps(sleeps.asleep_minutes),
        "regularity_index": _regularity(asleep, has_night, calendar, settings),
    }
