"""The span before each of some instants, on a time line where nothing follows the instant."""

import numpy as np
import pandas as pd

from moodtrace.arrays import Ints, ranges
from moodtrace.localtime import DAY, Calendar, Clock, Periods
from moodtrace.streams import STREAMS

_INSTANT_COLUMNS = {
    column.name
    for stream in STREAMS.values()
    for column in stream.columns
    if column.kind == "instant"
}


class Spans(Periods):
    """Each span (t - span, t] is moved days away from the others, and keeps its time of day.

    Its rows move with it, as do those of the `lookback` before it, which tell the state in which
    it starts. Odd periods are the spans, and even ones the time between them.
    """

    chosen = slice(1, None, 2)

    def __init__(self, clock: Clock, instants: Ints, span: int, lookback: float) -> None:
        self._instants, self._reach = instants, span + int(lookback)
        apart = (2 * self._reach // DAY + 3) * DAY
        time_of_day = (instants + clock.offsets(instants)) % DAY
        self._ends = apart * np.arange(1, len(instants) + 1) + time_of_day
        whole = Calendar(Clock("UTC"), np.append(DAY, self._ends))
        edges = np.append(DAY, np.column_stack([self._ends - span, self._ends]))
        super().__init__(whole, edges, np.arange(len(edges)), whole.day(edges))

    def slot(self, instants: Ints) -> Ints:
        return super().slot(instants - 1)

    def day_after(self, instants: Ints) -> Ints:
        return self.day(instants + 1)

    def horizon(self, instants: Ints) -> Ints:
        ends: Ints = self._ends.take(np.searchsorted(self._ends, instants), mode="clip")
        return ends

    def moved(self, events: pd.DataFrame) -> pd.DataFrame:
        """A copy of each span's rows, at their times on this line."""
        time = events["time"].to_numpy()
        first = np.searchsorted(time, self._instants - self._reach)
        span, rows = ranges(first, np.searchsorted(time, self._instants, side="right"))
        copies, shift = (
            events.take(rows).reset_index(drop=True),
            (self._ends - self._instants)[span],
        )
        for name in {"time", *_INSTANT_COLUMNS}.intersection(events.columns):
            copies[name] = np.minimum(copies[name].to_numpy() + shift, self._ends[span] + 1)
        return copies
