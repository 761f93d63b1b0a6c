"""A calendar's hours, and the parts of its days."""

from typing import NamedTuple

import numpy as np

from moodtrace.arrays import Bools, Ints, run_starts, sorted_union
from moodtrace.localtime import DAY, MINUTE, QUARTER, Calendar, Periods

INSIDE = slice(0, None, 2)
"""The periods of `day_part` that are the part, one a day. The others are the rest of the time."""


class Spells(NamedTuple):
    """The sorted, separate spans in which a state is known, and whether it holds in each."""

    start: Ints
    end: Ints
    holds: Bools

    def spans(self, holds: bool) -> tuple[Ints, Ints]:
        return self.start[self.holds == holds], self.end[self.holds == holds]


def hours(calendar: Calendar) -> Periods:
    """24 periods a day. On a change of the clock, one is empty or two hours long."""
    edges = calendar.changes
    return Periods(calendar, edges, calendar.slot(edges), np.arange(len(calendar)).repeat(24))


def day_part(
    calendar: Calendar, start: int, length: int, within: tuple[Ints, Ints] | None = None
) -> Periods:
    """`length` minutes of the clock from each day's minute `start`, and only `within` spans."""
    cuts = [calendar.quarters + minute * MINUTE % QUARTER for minute in (start, start + length)]
    edges = sorted_union(calendar.changes, *cuts, *(within or ()))
    edges = edges[(edges >= calendar.changes[0]) & (edges <= calendar.changes[-1])]
    since = calendar.wall_time(edges) - start * MINUTE
    inside = since % DAY < length * MINUTE
    if within:
        begun, ended = (np.searchsorted(side, edges, side="right") for side in within)
        inside &= begun > ended
    day = since // DAY - calendar.days[0]
    period = np.where(day < 0, 1, 2 * day + ~inside)
    first = run_starts(period)
    return Periods(calendar, edges[first], period[first], np.arange(len(calendar)).repeat(2))
