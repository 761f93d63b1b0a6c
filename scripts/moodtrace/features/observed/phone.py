"""When a person's phone was watching, from the rows of all its streams."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from moodtrace.arrays import Bools, Ints, ranges, run_starts, sorted_union
from moodtrace.features.observed.earlier import REFERENCE_DAYS
from moodtrace.features.observed.silences import (
    Gaps,
    Log,
    Views,
    overlapping,
    together,
    within,
)
from moodtrace.localtime import HOUR, NEVER, QUARTER, Calendar
from moodtrace.streams import STREAMS

# A log is taken for dead once so many days without a row have a smaller chance than this.
_CHANCE_OF_QUIET = 0.01
# A stream with this many active quarters of an hour on its days has no quiet weeks.
_BUSY = 3
_LEAST_WITNESSED = 8
_A_DAY_AND_ITS_NIGHTS = 42 * HOUR
# If the whole phone is silent for longer, it was not scanning.
_LONGEST_BETWEEN_SCANS = 1.5 * HOUR


class Trace(NamedTuple):
    """What the account needs of one of a person's streams."""

    seen: Ints
    """From `silences.marks`."""
    shutdowns: Ints
    in_use: Ints
    """The marks at which someone was surely using the phone."""


class Phone:
    """The time in some views that the phone, and each of its streams, did not observe."""

    def __init__(
        self, traces: Mapping[str, Trace], calendar: Calendar, views: Views, *, peek: bool
    ) -> None:
        self._traces, self._calendar, self._views, self._peek = traces, calendar, views, peek
        own = [each for name, each in traces.items() if STREAMS[name].from_phone]
        self.log = Log(sorted_union(*(each.seen for each in own)), calendar)
        self._shutdowns = np.sort(np.concatenate([each.shutdowns for each in own]))
        self._logs: dict[str, Log] = {}

    def log_of(self, stream: str) -> Log:
        if stream not in self._logs:
            self._logs[stream] = Log(self._traces[stream].seen, self._calendar)
        return self._logs[stream]

    @cached_property
    def off(self) -> Gaps:
        return together(
            self.log.unexplained(self._views, peek=self._peek),
            self.log.missed_beats(self._views, peek=self._peek),
            self.log.after(self._shutdowns, self._views),
            *([self.log.without_precedent(self._views)] if self._peek else []),
        )

    def stalled(self, stream: str) -> Gaps:
        """The time in which the phone may have been on, and this stream's log was not running."""
        kind, views = STREAMS[stream], self._views
        gaps = [self._dead_days(stream)]
        # Readings are judged by their own sensor, which knows what a gap between two of them hides.
        if kind.logs in ("findings", "states") and not kind.rests:
            gaps.append(self.log_of(stream).missed_beats(views, peek=self._peek))
        if kind.logs in ("findings", "connections"):
            gaps.append(self.log.between_beats(views, _LONGEST_BETWEEN_SCANS))
        if witnesses := [name for name in kind.witnesses if name in self._traces]:
            gaps.append(self._contradicted(stream, witnesses))
        return together(*gaps)

    def _contradicted(self, stream: str, witnesses: list[str]) -> Gaps:
        views, (start, end) = self._views, self.log_of(stream).silences
        start, end = start[end - start > 2 * HOUR], end[end - start > 2 * HOUR]
        view, silence = overlapping(start, end, views)
        start, end = start[silence], np.minimum(end[silence], views.horizon[view])
        used = (self._traces[name].in_use for name in witnesses)
        quarters = [marks[run_starts(marks // QUARTER)] for marks in used]
        busy = np.max([np.searchsorted(q, end) - np.searchsorted(q, start) for q in quarters], 0)
        chosen = busy >= _LEAST_WITNESSED
        return within(views, view[chosen], start[chosen], end[chosen])

    def _days_to_be_dead(self, log: Log, last: Ints, resumed: Ints) -> Ints:
        """For each run of days without a row, how many of them are too many to be quiet."""
        active, on_days = log.active.sum(axis=1), np.cumsum(self.log.has_rows)
        counted: Bools = log.has_rows | self.log.has_rows
        counted[: log.has_rows.argmax()] = False
        needed = []
        for before, after in zip(last.tolist(), resumed.tolist(), strict=True):
            days = active[: before + 1][counted[: before + 1]][-REFERENCE_DAYS:]
            # A negative binomial of shape 2 guards against having seen no quiet day by luck.
            chance = max((1 + days.mean() / 2) ** -2, (days == 0).mean())
            needed.append(int(np.log(_CHANCE_OF_QUIET) / np.log(chance)) + 1)
            was_dead = on_days[after - 1] - on_days[before] >= needed[-1]
            if was_dead and days[days > 0].mean() >= _BUSY:
                counted[before + 1 : after] = False
        return np.array(needed, np.int64)

    def _dead_days(self, stream: str) -> Gaps:
        log, views = self.log_of(stream), self._views
        with_rows = np.flatnonzero(log.has_rows)
        following = np.append(with_rows[1:], len(self._calendar))
        last, resumed = (days[following - with_rows > 1] for days in (with_rows, following))
        row = np.searchsorted(self._calendar.day(log.seen), last, side="right")
        start, end = log.seen[row - 1], np.append(log.seen, NEVER)[row]
        needed = self._days_to_be_dead(log, last, resumed)
        view, run = overlapping(start, end, views)
        # The whole days that the view can see, on which the phone ran and this stream did not.
        known = (views.day[view] + (1 if self._peek else -1)).clip(0, len(self._calendar) - 1)
        on_days = np.cumsum(self.log.has_rows)
        silent = on_days[np.minimum(known, resumed[run] - 1)] - on_days[last[run]]
        least = needed[run]
        if STREAMS[stream].witnesses:
            # One day without touching the phone happens, and its witnesses would have told.
            brief = end[run] < np.minimum(views.horizon[view], start[run] + _A_DAY_AND_ITS_NIGHTS)
            least = np.where(brief, np.maximum(least, 2), least)
        dead = silent >= least
        return within(views, view[dead], start[run][dead], end[run][dead])


def throughout(start: Ints, end: Ints, step: int) -> Ints:
    """Instants that fill some spans, for a stream whose spells show that it was running."""
    return ranges(start // step, end // step + 1)[1] * step
