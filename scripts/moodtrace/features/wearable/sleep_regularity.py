"""The sleep regularity index, over the time in which sleep would have been recorded."""

import numpy as np

from moodtrace.arrays import Array, Bools, Floats, Ints, ratio
from moodtrace.circle import MINUTES_A_DAY
from moodtrace.features.wearable.rhythm import RhythmSettings
from moodtrace.localtime import Calendar

_NOON = MINUTES_A_DAY // 2
# Going onto night shifts keeps people up for a day. In a longer gap a night is missing.
_LONGEST_AWAKE_MINUTES = 28 * 60


def _within(start: Ints, end: Ints, size: int) -> Bools:
    change = np.zeros(size + 1, np.int16)
    np.add.at(change, start.clip(0, size), 1)
    np.add.at(change, np.maximum(start, end).clip(0, size), -1)
    return np.cumsum(change[:size], dtype=np.int16) > 0


def regularity_index(
    nights: tuple[Ints, Ints],
    asleep: tuple[Ints, Ints],
    calendar: Calendar,
    settings: RhythmSettings,
) -> Floats:
    """From the starts and ends of the long sleeps, and of all spells asleep.

    A night vouches for the 24 hours around it, and for the time until the next if no night can
    be missing between them. Those hours run from noon to noon for people who are up at noon.
    """

    def minute(instants: Ints) -> Ints:
        return calendar.day(instants) * MINUTES_A_DAY + calendar.minute_of_day(instants)

    size, reach = len(calendar) * MINUTES_A_DAY, (settings.rhythm_days - 1) * MINUTES_A_DAY
    start, end = map(minute, nights)
    day = end // MINUTES_A_DAY
    noon = day * MINUTES_A_DAY + _NOON
    by_day = (end > noon) | (start < noon - MINUTES_A_DAY)
    lately_by_day = np.maximum.accumulate(np.where(by_day, noon, -np.inf)) >= noon - reach
    middle = np.where(lately_by_day, (start + end) // 2, noon - _NOON)
    bridged = start[1:] - end[:-1] <= _LONGEST_AWAKE_MINUTES
    known = _within(middle - _NOON, middle + _NOON, size)
    known |= _within(end[:-1][bridged], start[1:][bridged], size)
    state = _within(minute(asleep[0]), minute(asleep[1]), size)
    pair = known[MINUTES_A_DAY:] & known[:-MINUTES_A_DAY]
    same = pair & (state[MINUTES_A_DAY:] == state[:-MINUTES_A_DAY])
    last = np.diff(day, append=len(calendar)) != 0
    until = np.maximum(np.where(lately_by_day, end, noon)[last] - MINUTES_A_DAY, 0)

    def lately(minutes: Bools) -> Array:
        so_far = np.append(np.int32(0), np.cumsum(minutes, dtype=np.int32))
        return np.asarray(so_far[until] - so_far[np.maximum(until - reach, 0)])

    pairs = lately(pair)
    enough = np.round(pairs / MINUTES_A_DAY) >= min(
        settings.rhythm_min_days, settings.rhythm_days - 1
    )
    index = np.full(len(calendar), np.nan)
    index[day[last]] = 200 * ratio(lately(same), pairs * enough) - 100
    return index
