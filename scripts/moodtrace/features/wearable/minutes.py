"""Rows of any length, from a second to an hour, as a value for each minute."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from moodtrace.arrays import Array, Bools, Floats, Ints, run_starts
from moodtrace.localtime import HOUR, MINUTE, SECOND, Calendar

# What is known of a row may depend on rows this much later; a day is final 6 hours after its end.
LOOK_AHEAD = 5 * HOUR
_LONG_ROWS = MINUTE * np.array([5, 10, 15, 30, 60])


class Minutes(NamedTuple):
    time: Ints
    value: Floats
    exact: Bools
    """The value is this minute's own, not a share of a longer row."""

    def take(self, which: Array) -> "Minutes":
        return Minutes(self.time[which], self.value[which], self.exact[which])


def numbers(rows: pd.DataFrame, name: str) -> Floats:
    """A column that a frame made in a notebook may lack."""
    return rows[name].to_numpy(float) if name in rows else np.full(len(rows), np.nan)


def spread(start: Ints, count: Ints) -> tuple[Ints, Ints]:
    """`count` minutes from each start: the row that each belongs to, and its instant."""
    row = np.arange(len(start)).repeat(count)
    return row, start[row] + MINUTE * (np.arange(len(row)) - (np.cumsum(count) - count)[row])


def _row_minutes(time: Ints, seconds: Floats) -> Ints:
    """Where a row does not say, its length is the least step nearby, if that is a usual one."""
    steps = np.diff(time, prepend=-np.inf)
    steps = pd.Series(np.where(steps > 0, steps, np.nan), time.astype("datetime64[ms]"))
    least = steps.rolling(pd.Timedelta(2 * LOOK_AHEAD, "ms"), center=True).min().to_numpy()
    least = np.where(np.isin(least, _LONG_ROWS), least, MINUTE)
    # Long rows start on the clock's marks; stray minutes seldom do.
    least[time % np.gcd(least.astype(np.int64), 15 * MINUTE) != 0] = MINUTE
    length = np.where(np.isnan(seconds), least, seconds * SECOND)
    return np.maximum(np.round(length / MINUTE), 1).astype(np.int64)


def per_minute(time: Ints, value: Floats, seconds: Floats, *, adds_up: bool) -> Minutes:
    """An amount is added up and shared out; a level is averaged and repeated."""
    time = (time + SECOND // 2) // SECOND * SECOND
    count = _row_minutes(time, seconds)
    row, instants = spread(time // MINUTE * MINUTE, count)
    minutes, which = np.unique(instants, return_inverse=True)
    total = np.bincount(which, (value / count if adds_up else value)[row]).astype(float)
    exact = np.bincount(which, count[row] > 1) == 0
    return Minutes(minutes, total if adds_up else total / np.bincount(which), exact)


def _rank(time: Ints, value: Floats, seconds: Floats) -> Ints:
    """Among rows that start together: the shortest first, then the greatest."""
    order = np.lexsort((-value, seconds, time))
    rank = np.empty(len(time), np.int64)
    rank[order] = np.arange(len(time)) - np.searchsorted(time, time)
    return rank


def _superseded(time: Ints, value: Floats, seconds: Floats) -> Bools:
    rank = _rank(time, value, seconds)
    following = np.searchsorted(time, time, side="right").clip(max=len(time) - 1)
    has_finer = (seconds[following] < seconds) & (time[following] < time + seconds * SECOND)
    # A second row may belong to the hour that the autumn's clock change repeats.
    an_hour_on = time.take(np.searchsorted(time, time + HOUR), mode="clip")
    superseded: Bools = has_finer | (rank > (an_hour_on != time + HOUR))
    return superseded


def unusable_rows(rows: pd.DataFrame, *names: str) -> Iterator[tuple[str, Bools]]:
    time, seconds = rows["time"].to_numpy(), numbers(rows, "seconds")
    values = np.array([numbers(rows, name) for name in names])
    yield "no value", np.asarray(np.isnan(values).all(axis=0))
    negative = np.asarray((values < 0).any(axis=0))
    yield "negative value", negative
    yield "row's length not within an hour", (odd := (seconds <= 0) | (seconds > HOUR / SECOND))
    needed = np.zeros(len(rows), dtype=bool)
    for value in values:
        has = ~(np.isnan(value) | negative | odd)
        needed[has] |= ~_superseded(time[has], value[has], seconds[has])
    yield "another row covers that time", ~needed


def read_minutes(rows: pd.DataFrame, name: str, calendar: Calendar, *, adds_up: bool) -> Minutes:
    value = numbers(rows, name)
    has = ~np.isnan(value)
    time, value, seconds = rows["time"].to_numpy()[has], value[has], numbers(rows, "seconds")[has]
    if not len(time):
        return Minutes(time, value, has[has])
    rank = _rank(time, value, seconds)
    keep, second = rank == 0, rank == 1
    if second.any():
        # Readers put both passes of a repeated hour on the first.
        twice = time[second]
        keep[second] = calendar.minute_of_day(twice) == calendar.minute_of_day(twice + HOUR)
    time = (time + HOUR * second)[keep]
    order = np.argsort(time, kind="stable")
    return per_minute(time[order], value[keep][order], seconds[keep][order], adds_up=adds_up)


def stretch_starts(time: Ints, *keys: Array) -> Bools:
    """True at each minute that follows a gap, or a change in any key."""
    return run_starts(time - MINUTE * np.arange(len(time)), *keys)
